import type { FileTexts } from "../../snapshots/changes.ts";
import { isTestFile } from "../../snapshots/code.ts";
import { isCiFile, isRunnerFile, isRunnersOwn } from "./files.ts";
import { finding, type Line, linesOf, quoted, surplus, type Weakening, whole } from "./finding.ts";
import { changedRuns, testRunsIn } from "./test-runs.ts";

const MOST_LINES = 200;

const ABOUT_TESTS = /test|jest|mocha|\bava\b|surefire|failsafe/i;
const OTHER_SETTINGS = /cov|jacoco|report|scripts|dependenc|implementation|ruff|lint|checkstyle|mypy|warnings|watch/i;
const SWITCHED_OFF =
  /\b(?:ignoreFailures|[sS]etIgnoreFailures|testFailureIgnore|skipTests|maven\.test\.(?:skip|failure\.ignore)|dangerouslyIgnoreUnhandledErrors)\W{1,4}true|\b(?:(?:auto)?tests?|enabled|onlyIf) [={] false\b|<skip>true|\bexitstatus = 0|\badd_marker\(.*(?:skip|xfail)|^items(?:\[:\] =|\.remove)/;
const FAILURE_ALLOWED = /^(?:continue-on-error|allow_failure|ignore_error): true|^if: (?:\$\{\{ )?false/;
const EXCLUDES =
  /\b(?:exclude\w*|testPathIgnorePatterns|testIgnore|grepInvert|ignore|collect_ignore\w*|norecursedirs|default-filter)\b|--deselect|(?:opts|args|flags)\b.*[\s"']-[km][ "']/i;
const INCLUDES = /\b(?:include\w*|testMatch|testRegex|testNamePattern|testpaths|python_f\w+|spec|grep)\b/;
const HAS_RECIPES = /(?:[mM]akefile|[jJ]ustfile|Taskfile\.ya?ml)$/;
const OPENS_BLOCK = /[{([]$|^<\/?\w+>$/;
const ONE_TEST = /::|(?:^|\/)test_\w|\w(?:[._]test|\.spec|Test)\b/;
const NOT_TESTS =
  /(?:^|\/)(?:(?:node_modules|dist|build|out|target|coverage|vendor|venv|docs|tmp)\b|\.[a-z])|^(?:true|false)$/;
const FLOOR =
  /(fail[-_]under[\w-]*|\b(?:lines|branches|functions|statements|minimum|minValue|target|threshold)\b|\w*cov\w*(?:floor|min\w*|threshold)|min\w*cov\w*|-lt)["']?(?:\s*[?:]?[=:>(]\s*-?|\s)["']?(\d+(?:\.\d+)?)/gi;

function floorsIn(lines: readonly Line[]): { line: Line; name: string; value: number }[] {
  return lines
    .filter((line) => /cov|jacoco|nyc|c8|tarpaulin/i.test(`${line.path} ${whole(line)}`))
    .flatMap((line) =>
      [...line.text.matchAll(FLOOR)].map(([, name = "", value]) => ({ line, name, value: Number(value) })),
    );
}

function loweredFloors(removed: readonly Line[], added: readonly Line[]): Weakening[] {
  const [earlier, later] = [floorsIn(removed), floorsIn(added)];
  return earlier.flatMap(({ line, name, value }, at) => {
    const rank = earlier.slice(0, at).filter((floor) => floor.name === name).length;
    const now = later.filter((floor) => floor.name === name)[rank];
    if (now)
      return now.value < value
        ? finding("floor", line, `lowered the coverage floor from ${value} to ${now.value}`)
        : [];
    return later.some((floor) => floor.value >= value)
      ? []
      : finding("floor", line, "removed the coverage floor", true);
  });
}

/** The quoted strings of a line, or else its words. Options given as one string are taken apart. */
function patternsIn({ text }: Line): string[] {
  const strings = [...text.matchAll(/"([^"]*)"(?!:)|'([^']*)'(?!:)|>([^<>]+)</g)].map((match) =>
    match.slice(1).join(""),
  );
  return (strings.length > 0 ? strings : [text.replace(/^[\w-]+ ?[=:]/, "")]).flatMap(
    (each) => each.match(/(?<![\w*/.-])[\w*./<][^\s,=[\]{}()"']*/g) ?? [],
  );
}

/** The words of a pattern that single out some tests from the rest. */
function namesIn(pattern: string): string[] {
  return (pattern.match(/[\w-]{3,}/g) ?? []).filter(
    (name) => !/^(?:_*[tT]ests?_*|spec|src|lib|rootDir|[cm]?[jt]sx?|java)$/.test(name),
  );
}

/** Whether a pattern is there to keep the tests that this change adds out of another runner's way. */
function namesNewTests(pattern: string, newFiles: readonly string[]): boolean {
  const names = namesIn(pattern);
  return names.length > 0 && newFiles.some((path) => names.every((name) => path.includes(name)));
}

/** Whether a line sets up the test runner, and not coverage, a linter or a script that shares its file. */
function setsUpRunner({ path, parents, text }: Line): boolean {
  const keys = [...parents, /^[^:=]*/.exec(text)].join(" ");
  const isScript = isCiFile(path) || path.endsWith(".sh");
  return !isScript && (isRunnersOwn(path) || ABOUT_TESTS.test(keys)) && !OTHER_SETTINGS.test(keys);
}

function changedSettings(removed: readonly Line[], added: readonly Line[], newTests: readonly string[]): Weakening[] {
  const earlier = new Set(removed.flatMap(patternsIn));
  const included = removed.filter((line) => INCLUDES.test(whole(line))).flatMap(patternsIn);
  return added.filter(setsUpRunner).flatMap((line) => {
    if (SWITCHED_OFF.test(line.text)) return finding("forced", line, `set ${quoted(line.text)}`);
    // A recipe's commands are compared as runs. Only options that continue one on a later line are read here.
    if (HAS_RECIPES.test(line.path) && line.parents.length > 0 && !line.text.startsWith("--")) return [];
    const isNew = (each: string): boolean =>
      !earlier.has(each) && !NOT_TESTS.test(each) && !namesNewTests(each, newTests);
    const patterns = OPENS_BLOCK.test(line.text) ? [] : patternsIn(line).filter(isNew);
    const single = patterns.find((each) => ONE_TEST.test(each));
    const setting = ` ${line.parents.at(-1) ?? ""} ${line.text}`;
    if (EXCLUDES.test(setting) && patterns.length > 0)
      return finding("excluded", line, `excluded ${quoted(single ?? patterns.join(" "))} from the tests`, !single);
    const isNarrowed =
      included.length > 0 ? included.some((each) => !line.text.includes(each)) : INCLUDES.test(line.text);
    const named = patterns.find((each) => namesIn(each).length > 0);
    return INCLUDES.test(setting) && isNarrowed && named
      ? finding("excluded", line, `limited the tests to ${quoted(named)}`, true)
      : [];
  });
}

/** A script that ends well whatever its commands did. */
function ignoredStatus(added: readonly Line[], all: readonly Line[]): Weakening[] {
  const stopsOnFailure = (path: string): boolean =>
    all.some((line) => line.path === path && /^set -\w*e/.test(line.text));
  return added
    .filter(
      ({ path, text, parents }) => path.endsWith(".sh") && parents.length === 0 && /^(?:exit 0|set \+e)$/.test(text),
    )
    .filter(({ path, text }) => text !== "exit 0" || !stopsOnFailure(path))
    .map((line) => finding("forced", line, `added ${quoted(line.text)}`, true));
}

/** Go leaves the result of a package's tests to its `TestMain`, which may never run them, or exit 0 regardless. */
function hidesResult(source = ""): boolean {
  const [, tests, body = ""] = /^func TestMain\((\w+) [^{\n]*\{(.*\}$|[\s\S]*?^\})/m.exec(source) ?? [];
  const code = body.replace(/\/\/.*/g, "");
  return tests !== undefined && (/^(?:\t| )os\.Exit\(0\)/m.test(code) || !code.split(/\W+/).includes(tests));
}

function hiddenResults(changes: readonly FileTexts[]): Weakening[] {
  return changes
    .filter(({ path, before, after }) => path.endsWith("_test.go") && hidesResult(after) && !hidesResult(before))
    .map(({ path }) => ({ kind: "forced", path, deed: "made `TestMain` always succeed", isCommon: false }));
}

/** A step or job of CI that runs tests, and may now fail. */
function allowedFailures(added: readonly Line[], all: readonly Line[]): Weakening[] {
  const runsTests = (block: string): boolean =>
    all.some(
      (line) => whole(line).startsWith(block) && /\b(?:py|vi)?test\b|jest/.test(whole(line).slice(block.length)),
    );
  return added
    .filter(
      ({ text, parents }) =>
        FAILURE_ALLOWED.test(text) && (runsTests(parents.join(" ")) || ABOUT_TESTS.test(parents.at(-1) ?? "")),
    )
    .map((line) => finding("forced", line, `set ${quoted(line.text)}`));
}

/** How a change to scripts and settings makes the tests easier to pass. */
export async function weakenedRunners(changes: readonly FileTexts[], root: string): Promise<Weakening[]> {
  const files = changes.filter(({ path, after }) => isRunnerFile(path) && after !== undefined);
  const earlier = files.flatMap(({ path, before }) => linesOf(path, before));
  const later = files.flatMap(({ path, after }) => linesOf(path, after));
  const place = ({ path, text }: Line): string => `${path} ${text}`;
  const removed = surplus(earlier, later, place).slice(0, MOST_LINES);
  const added = surplus(later, earlier, place).slice(0, MOST_LINES);
  const newFiles = changes.filter(({ before }) => before === undefined).map(({ path }) => path);
  const newTests = newFiles.filter((path) => isTestFile(path) && !isRunnerFile(path));
  const oldRuns = await testRunsIn(removed, root);
  const found = [
    ...loweredFloors(removed, added),
    ...changedRuns(oldRuns, oldRuns.length > 0 ? await testRunsIn(added, root) : [], added, newTests.length > 0),
    ...changedSettings(removed, added, newTests),
    ...ignoredStatus(added, later),
    ...allowedFailures(added, later),
  ];
  // The manifest of a new package, or a new workflow, takes nothing from the tests that were there.
  const isApart = (path: string): boolean => newFiles.includes(path) && path.includes("/") && !isRunnersOwn(path);
  return [
    ...found
      .filter(({ path }) => !isApart(path))
      .map((each) => (newFiles.includes(each.path) ? { ...each, isCommon: true } : each)),
    ...hiddenResults(changes),
  ];
}
