import { isClientState } from "../clients/files.ts";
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
const TOOL_STATE = /(?:^|\/)(?:\.fable|\.git|\.idea|\.vscode)(?:\/|$)/;
/** What running a check leaves behind in a project that does not ignore it. */
const LEFTOVER =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.nyc_output|\.tox|\.venv|htmlcov|node_modules|test-results|playwright-report)(?:\/|$)|^coverage(?:\/|$)|(?:^|\/)(?:\.coverage|\.eslintcache|coverage\.(?:xml|out)|nohup\.out)$|\.(?:pyc|log|tsbuildinfo|orig|bak|swp|tmp)$/;

/** Whether a change to this project-relative path needs a check. Documentation, licences, lock files and `.fable/` do not. */
export function isCode(path: string): boolean {
  const spelled = path.replaceAll("\\", "/").toLowerCase();
  const name = spelled.slice(spelled.lastIndexOf("/") + 1);
  if (TOOL_STATE.test(spelled) || LEFTOVER.test(spelled) || HOUSEKEEPING.test(name) || LOCK_FILE.test(name))
    return false;
  if (isClientState(spelled)) return false;
  if (PROSE.test(name)) return WORKING_TEXT.test(spelled);
  return !NOTICE.test(name) && !ILLUSTRATION.test(spelled);
}

/** The same, less what the project's `gate.ignore` sets aside. */
export function needsCheck(path: string, { gate }: Config): boolean {
  return isCode(path) && !gate.ignore.some((glob) => new Bun.Glob(glob).match(path));
}

/** Kinds of data are endless and languages are not, so only these are taken for programs, and scripts without an extension. */
const SOURCE =
  /^[^.]+$|\.(?:[cm]?[jt]sx?|vue|svelte|astro|coffee|py[ixw]?|pxd|ipynb|r|[rq]md|jl|rb|rake|cr|php|p[lm]|lua|luau|tcl|vim|el|gd|go|rs|zig|nim|d|v|odin|[ch](?:pp|xx)?|cc|hh|mm?|cuh?|ino|s|asm|f(?:9[05]|0[38])?|ad[abs]|pas|cob|cbl|java|kts?|groovy|scala|clj[sc]?|cs|fsx?|vb|swift|dart|exs?|erl|gleam|hs|elm|purs|mli?|res|lisp|scm|rkt|lean|sol|move|sv|vhdl?|[ghw][lg]sl|metal|cls|(?:ba|z|k|fi)?sh|bats|nu|awk|psm?1|bat|cmd|\w*sql|surql|proto|prisma|erb|ejs|h?eex|hbs|handlebars|mustache|njk|jinja2?|j2|twig|liquid|tmpl|gohtml)$/;
/** Settings and manifests that are written in a programming language, or have no extension. */
const SETTINGS =
  /\.(?:config|conf)(?:\.\w+)?\.[cm]?[jt]s$|\.gradle\.kts$|(?:^|\/)(?:\.[^/]*|(?:setup|conf|settings)\.py|settings\/(?:base|common|local|dev\w*|prod\w*|staging|test\w*)\.py|config\/(?:environments\/)?\w+\.(?:php|rb|exs)|package\.swift|mix\.exs|[a-z]*file|version|description|namespace)$/;
/** Such as `.github/` and `.husky/`. */
const TOOL_FOLDER = /^\.\w[^/]*\//;
const TRANSLATION =
  /(?:^|\/)(?:i18n|l10n|locales?|lang|translations?)\/(?:[a-z]{2}(?:[-_][a-z]{2,4})?(?:\/[^/]+)?|translations?|messages|strings)\.\w+$/;

/** Whether, by its name alone, a file is program source: not config, CI, styles, markup, an asset or a translation. */
export function mayHoldLogic(path: string): boolean {
  const spelled = path.replaceAll("\\", "/").toLowerCase();
  const name = spelled.slice(spelled.lastIndexOf("/") + 1);
  return SOURCE.test(name) && isCode(path) && ![SETTINGS, TRANSLATION, TOOL_FOLDER].some((each) => each.test(spelled));
}

const TEST_FILE =
  /(?:^|\/)(?:[Tt]ests?|specs?|__tests__|e2e|testthat|\w+Tests)\/|(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py)$|[._-](?:tests?|spec|cy)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.\w+$|\.bats$/;

/** By its name. Rust also keeps tests beside the code. */
export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}
