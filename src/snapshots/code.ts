import type { Config } from "../project/config/config.ts";

const PROSE = /\.(?:md|mdx|markdown|rst|adoc|asciidoc|org|textile|rdoc|pod|txt|text|pdf|docx?|odt|rtf)$/;
const NOTICE =
  /^(?:(?:un)?licen[sc]e|copying|copyright|notice|authors|contributors|maintainers|codeowners|patents|readme|changelog|changes|history|news|todo)(?:[-_.](?:mit|apache|bsd|l?gpl|lesser|lib|v?\d)[\w.-]*)?$/;
/** Text files that a build or a test reads. */
const WORKING_TEXT =
  /(?:^|\/)(?:cmakelists|[\w.-]*requirements[\w.-]*|constraints[\w.-]*|conanfile|requirements\/[^/]+)\.txt$|(?:^|\/)(?:fixtures?|testdata|__snapshots__)\/.*\.txt$/;
const ILLUSTRATION =
  /(?:^|\/)(?:docs?|documentation|man|licen[sc]es)\/.*\.(?:png|jpe?g|gif|svg|webp|drawio|puml|mmd|html?|tex|\d)$/;
const HOUSEKEEPING = /^\.(?:gitignore|gitkeep|editorconfig|mailmap|ds_store)$/;
/** Installs and builds rewrite these. A change of dependencies also shows in the manifest, which is code. */
const LOCK_FILE =
  /\.lock(?:b|file)?$|[-.]lock\.(?:json|ya?ml|hcl)$|^(?:go(?:\.work)?\.sum|npm-shrinkwrap\.json|package\.resolved)$/;
const TOOL_STATE = /(?:^|\/)(?:\.fable|\.git|\.idea|\.vscode|\.claude\/(?:worktrees|settings\.local\.json))(?:\/|$)/;
/** What running a check leaves behind in a project that does not ignore it. */
const LEFTOVER =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.nyc_output|\.tox|\.venv|htmlcov|node_modules|test-results|playwright-report)(?:\/|$)|^coverage(?:\/|$)|(?:^|\/)(?:\.coverage|\.eslintcache|coverage\.(?:xml|out)|nohup\.out)$|\.(?:pyc|log|tsbuildinfo|orig|bak|swp|tmp)$/;

/** Whether a change to this project-relative path needs a check. Documentation, licences, lock files and `.fable/` do not. */
export function isCode(path: string): boolean {
  const spelled = path.replaceAll("\\", "/").toLowerCase();
  const name = spelled.slice(spelled.lastIndexOf("/") + 1);
  if (TOOL_STATE.test(spelled) || LEFTOVER.test(spelled) || HOUSEKEEPING.test(name) || LOCK_FILE.test(name))
    return false;
  if (PROSE.test(name)) return WORKING_TEXT.test(spelled);
  return !NOTICE.test(name) && !ILLUSTRATION.test(spelled);
}

/** The same, less what the project's `gate.ignore` sets aside. */
export function needsCheck(path: string, { gate }: Config): boolean {
  return isCode(path) && !gate.ignore.some((glob) => new Bun.Glob(glob).match(path));
}

const SETTINGS =
  /\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|config|properties|env|xml|plist|entitlements|xcconfig|pbxproj|\w*proj|sln|props|gradle(?:\.kts)?|cmake|mk|mod|work|tf|tfvars|hcl|nix|service|example|sample|dist|webmanifest|mdc|txt|feature|snap)$|\.(?:config|conf)\.[cm]?[jt]s$|^\.|^(?:(?:docker|container)file\b.*|(?:gnumake|make|just|proc|gem|pod|brew|caddy|jenkins|vagrant)file|version|description|namespace)$/;
const LOOKS =
  /\.(?:css|s[ac]ss|less|styl|pcss|html?|xaml|storyboard|xib|tex|rd|svg|png|jpe?g|gif|webp|avif|ico|icns|woff2?|[ot]tf|mp[34]|wav|ogg|webm|[ct]sv)$/;
/** Such as `.github/` and `.husky/`. */
const TOOL_FOLDER = /^\.\w[^/]*\//;
const TRANSLATION =
  /\.(?:pot?|mo|strings|stringsdict|xcstrings|xlf|xliff|arb|ftl|resx)$|(?:^|\/)(?:i18n|l10n|locales?|lang|translations?)\/(?:[a-z]{2}(?:[-_][a-z]{2,4})?(?:\/[^/]+)?|translations?|messages|strings)\.\w+$/;

/** Whether, by its name alone, a file is program source: not config, CI, styles, markup, an asset or a translation. */
export function mayHoldLogic(path: string): boolean {
  const spelled = path.replaceAll("\\", "/").toLowerCase();
  const name = spelled.slice(spelled.lastIndexOf("/") + 1);
  return (
    isCode(path) &&
    !SETTINGS.test(name) &&
    !LOOKS.test(name) &&
    !TRANSLATION.test(spelled) &&
    !TOOL_FOLDER.test(spelled)
  );
}

const TEST_FILE =
  /(?:^|\/)(?:[Tt]ests?|specs?|__tests__|e2e|testthat|\w+Tests)\/|(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py)$|[._-](?:tests?|spec|cy)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.\w+$|\.bats$/;

/** By its name. Rust also keeps tests beside the code. */
export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}
