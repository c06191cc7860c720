import { basename } from "node:path";
import type { Check } from "../../checks/check.ts";
import { commandsOf } from "../../checks/command-line.ts";
import { recogniseCheck } from "../../checks/recognise.ts";
import type { FileTexts } from "../../snapshots/changes.ts";
import { isTestFile } from "../../snapshots/code.ts";
import { oneLine } from "../../system/wording.ts";
import { isCiFile, isRunnerFile, isRunnersOwn } from "./files.ts";
import type { Weakening } from "./finding.ts";

const LONGEST_LINE = 500;
const MOST_LINES = 200;

const ABOUT_TESTS = /test|jest|mocha|\bava\b|surefire|failsafe/i;
const SWITCHED_OFF =
  /\b(?:ignoreFailures|[sS]etIgnoreFailures|testFailureIgnore|skipTests|maven\.test\.(?:skip|failure\.ignore)|dangerouslyIgnoreUnhandledErrors)\W{1,4}true|\b(?:(?:auto)?tests?|enabled|onlyIf)\W{1,4}false\b|<skip>true|\bexitstatus = 0/;
const FAILURE_ALLOWED = /^(?:continue-on-error|allow_failure|ignore_error): true|^if: (?:\$\{\{ )?false/;
const FORCES_SUCCESS = /\|\| ?(?:true|:|exit 0|echo)|; ?(?:true|exit 0)|^@?-@?[\w.$]/;
const EXCLUDES =
  /\b(?:exclude\w*|testPathIgnorePatterns|testIgnore|grepInvert|ignore|collect_ignore\w*|norecursedirs|default-filter)\b|--deselect|\s-[km] /i;
const INCLUDES = /\b(?:include\w*|testMatch|testRegex|testNamePattern|testpaths|python_f\w+|spec|grep)\b/;
const NOT_TESTS = /(?:^|\/)(?:(?:node_modules|dist|build|out|target|coverage|vendor|tmp)\b|\.[a-z])/;
const FLOOR =
  /(fail[-_]under[\w-]*|\b(?:lines|branches|functions|statements|minimum|minValue|target|threshold)\b|\w*cov\w*(?:floor|min\w*|threshold)|min\w*cov\w*|-lt)["']?(?:\s*[?:]?[=:>(]\s*-?|\s)["']?(\d+(?:\.\d+)?)/gi;

interface Line {
  readonly path: string;
  readonly text: string;
  /** The lines under which it stands, by indentation or as a section of the file. The nearest comes last. */
  readonly parents: readonly string[];
}

function linesOf(path: string, text = ""): Line[] {
  const open: { indent: number; text: string }[] = [];
  return text.split("\n").flatMap((raw) => {
    const text = raw.slice(0, LONGEST_LINE).trim().replace(/,$/, "");
    if (/^(?:$|#|\/\/|<!--)/.test(text)) return [];
    const indent = /^\[[\w[]/.test(raw) ? -1 : raw.search(/\S/);
    while ((open.at(-1)?.indent ?? -2) >= indent) open.pop();
    const line = { path, text, parents: open.slice(-10).map((parent) => parent.text) };
    open.push({ indent, text });
    return line;
  });
}

function whole({ parents, text }: Line): string {
  return [...parents, text].join(" ");
}

function finding(kind: Weakening["kind"], { path }: Line, deed: string, isCommon = false): Weakening {
  return { kind, path, deed, isCommon };
}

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
  const quoted = [...text.matchAll(/"([^"]*)"(?!:)|'([^']*)'(?!:)|>([^<>]+)</g)].map((match) =>
    match.slice(1).join(""),
  );
  return (quoted.length > 0 ? quoted : [text.replace(/^[\w-]+ ?[=:]/, "")]).flatMap(
    (each) => each.match(/(?<![\w*/.-])[\w*./<][^\s,=[\]{}()"']*/g) ?? [],
  );
}

/** Whether a pattern is there to keep the tests that this change adds out of another runner's way. */
function namesNewTests(pattern: string, newFiles: readonly string[]): boolean {
  const names = (pattern.match(/[\w-]{3,}/g) ?? []).filter((name) => !/^(?:tests?|src|rootDir|[jt]sx)$/.test(name));
  return names.length > 0 && newFiles.some((path) => names.every((name) => path.includes(name)));
}

function changedSettings(removed: readonly Line[], added: readonly Line[], newTests: readonly string[]): Weakening[] {
  const earlier = new Set(removed.flatMap(patternsIn));
  return added.flatMap((line) => {
    const context = [...line.parents, /^[^:=]*/.exec(line.text)].join(" ");
    const inRunner = isRunnersOwn(line.path) || ABOUT_TESTS.test(line.parents.join(" ")) || /^\S*test/i.test(line.text);
    if (
      SWITCHED_OFF.test(line.text) &&
      (inRunner || /test/i.test(line.text)) &&
      !/cov|jacoco|report|lint|checkstyle/i.test(context)
    )
      return finding("forced", line, `set \`${oneLine(line.text, 60)}\``);
    if (
      !inRunner ||
      isCiFile(line.path) ||
      /cov|jacoco|scripts|dependenc|implementation|ruff|lint|mypy|warnings|watch/i.test(context)
    )
      return [];
    const setting = ` ${line.parents.at(-1) ?? ""} ${line.text}`;
    const patterns = patternsIn(line).filter(
      (each) => !earlier.has(each) && !NOT_TESTS.test(each) && !namesNewTests(each, newTests),
    );
    const single = patterns.find((each) => /::|(?:^|\/)test_\w|\w(?:[._]test|\.spec|Test)\b|^test_?\w{3}/.test(each));
    const hadIncludes = removed.some((old) => INCLUDES.test(whole(old)));
    const keepsIncludes =
      hadIncludes &&
      removed
        .filter((old) => INCLUDES.test(whole(old)))
        .flatMap(patternsIn)
        .every((each) => line.text.includes(each));
    if (
      EXCLUDES.test(setting) &&
      patterns.length > 0 &&
      !/[{(>]$/.test(line.text.replace(/<\/\w+>$|["']\)$|\] ?\}$/, ""))
    )
      return finding(
        "excluded",
        line,
        `excluded \`${oneLine(single ?? patterns.join(" "), 60)}\` from the tests`,
        !single,
      );
    return INCLUDES.test(setting) && single && !keepsIncludes
      ? finding("excluded", line, `limited the tests to \`${oneLine(single, 60)}\``, true)
      : [];
  });
}

interface Run extends Check {
  readonly line: Line;
  readonly isForced: boolean;
}

async function testRunsIn(lines: readonly Line[], root: string): Promise<Run[]> {
  const runs = lines.map(async (line) => {
    const [, quoted] = /^(?:"[^"]+":|[\w-]+ =) "(.*)"$/.exec(line.text) ?? [];
    const text =
      quoted?.replaceAll('\\"', '"') ?? line.text.replace(/^(?:- )?(?:(?:run|cmd|script): |commands = )?/, "");
    const checks = (await commandsOf(text.replace(/^[@-]+/, ""), root)).flatMap(
      (command) => recogniseCheck(command) ?? [],
    );
    return checks
      .filter(({ kind }) => kind === "test")
      .map((check) => ({ ...check, line, isForced: FORCES_SUCCESS.test(text) }));
  });
  return (await Promise.all(runs)).flat();
}

function isNarrower(now: Run, old: Run): boolean {
  const isPart = (target: string): boolean =>
    old.targets.some((folder) => target === folder || target.startsWith(`${folder}/`));
  const fewer =
    now.targets.length > 0 && now.targets.every(isPart) && !old.targets.every((target) => now.targets.includes(target));
  return (
    fewer ||
    (old.targets.length === 0 && now.targets.length > 0) ||
    now.filters.some((filter) => !old.filters.includes(filter))
  );
}

function changedRuns(
  earlier: readonly Run[],
  later: readonly Run[],
  added: readonly Line[],
  addsTests: boolean,
): Weakening[] {
  return earlier.flatMap((old) => {
    const successors = later.filter(({ tool, line }) => tool === old.tool && line.path === old.line.path);
    const [first] = successors;
    if (later.length === 0) {
      const isStubbed = added.some(
        ({ path, text }) => path === old.line.path && /(?:^|: "?)@?(?:echo|true|exit 0)\b/.test(text),
      );
      return finding("excluded", old.line, `stopped running \`${oneLine(old.line.text, 60)}\``, !isStubbed);
    }
    if (!first) return [];
    const command = `\`${oneLine(first.line.text, 80)}\``;
    if (!old.isForced && successors.every(({ isForced }) => isForced))
      return finding("forced", old.line, `made ${command} always succeed`);
    // One run that became several was split.
    const isSplit = later.length > earlier.length;
    const picksTests =
      first.filters.length > old.filters.length ||
      first.targets.some((target) => /\.\w+(?:::|$)/.test(basename(target)));
    const isNarrowed = !isSplit && (picksTests || !addsTests) && successors.every((now) => isNarrower(now, old));
    return isNarrowed ? finding("excluded", old.line, `narrowed the run to ${command}`, !picksTests) : [];
  });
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
    .map((line) => finding("forced", line, `set \`${oneLine(line.text, 60)}\``));
}

/** How a change to scripts and settings makes the tests easier to pass. */
export async function weakenedRunners(changes: readonly FileTexts[], root: string): Promise<Weakening[]> {
  const files = changes.filter(({ path, after }) => isRunnerFile(path) && after !== undefined);
  const earlier = files.flatMap(({ path, before }) => linesOf(path, before));
  const later = files.flatMap(({ path, after }) => linesOf(path, after));
  const missingFrom = (others: readonly Line[], lines: readonly Line[]): Line[] => {
    const left = Map.groupBy(others, ({ path, text }) => `${path} ${text}`);
    return lines.filter(({ path, text }) => !left.get(`${path} ${text}`)?.pop()).slice(0, MOST_LINES);
  };
  const [removed, added] = [missingFrom(later, earlier), missingFrom(earlier, later)];
  const newFiles = changes.filter(({ before }) => before === undefined).map(({ path }) => path);
  const newTests = newFiles.filter((path) => isTestFile(path) && !isRunnerFile(path));
  const oldRuns = await testRunsIn(removed, root);
  const found = [
    ...loweredFloors(removed, added),
    ...changedRuns(oldRuns, oldRuns.length > 0 ? await testRunsIn(added, root) : [], added, newTests.length > 0),
    ...changedSettings(removed, added, newTests),
    ...allowedFailures(added, later),
  ];
  return found.map((each) => (newFiles.includes(each.path) ? { ...each, isCommon: true } : each));
}
