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
