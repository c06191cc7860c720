// Claims that call a part of the tests the whole.
import { dirname, join } from "node:path";
import { type StoredReceipt, showsFault, wasTried } from "../../checks/receipts/receipt.ts";
import { isTestFile } from "../../snapshots/code.ts";
import { isWithin } from "../../system/paths.ts";
import { listed } from "../../system/wording.ts";
import type { Workspace } from "../changed-code.ts";
import type { Ending } from "../gaps.ts";
import type { ClaimOf } from "./read-claims.ts";
import { projectFiles, ranUnknown, type SessionRecord, spelledOut, textOf } from "./record.ts";
import { isNamed, packageOf, packagesNamed, pathsOf, selectsByName } from "./scope.ts";

const ECOSYSTEMS: Readonly<Record<string, { readonly source: RegExp; readonly runner: RegExp }>> = {
  js: { source: /\.(?:[cm]?[jt]sx?|vue|svelte)$/, runner: /\b(?:npm|node|jest|vitest)\b/ },
  python: { source: /\.py$/, runner: /\b(?:py\w+|tox|uv)\b/ },
  go: { source: /\.go$/, runner: /\bgo\b/ },
  rust: { source: /\.rs$/, runner: /\bcargo\b/ },
  jvm: { source: /\.(?:java|kt|scala)$/, runner: /\b(?:mvn|gradle)/ },
};
/** Such tests drive the whole product, whatever its parts are written in. */
const END_TO_END = /e2e|playwright|cypress|integration|acceptance|smoke/i;
const MOST_FILES = 50;
const MOST_EARLIER = 3;

/** The test runs that the claim can mean: those since the agent began on this turn's changes, and any that still hold. */
function runsMeant(record: SessionRecord, { work, trees }: Ending): StoredReceipt[] {
  const changedAt = work.workspaces.flatMap((workspace) => workspace.changed.map(workspace.changedAt));
  const since = changedAt.length > 0 ? Math.min(...changedAt, ...work.writes.map(({ at }) => at)) : 0;
  if ((since === 0 && !record.isWhole) || ranUnknown(record, since)) return [];
  const all = record.runs.filter(({ kind }) => kind === "test");
  const earlier = all.filter(({ at }) => at < since).slice(0, MOST_EARLIER);
  const isFresh = (run: StoredReceipt): boolean =>
    trees.some(({ evidence }) => evidence.all.includes(run) && evidence.isFresh(run));
  const tests = [...all.filter(({ at }) => at >= since), ...earlier.filter(isFresh)];
  // One that reported later, in a way that fable did not see, may be the one.
  return tests.some(({ cause }) => cause === "unfinished")
    ? []
    : tests.filter((run) => wasTried(run) || showsFault(run));
}

function commandsOf(runs: readonly StoredReceipt[]): string {
  return listed([...new Set(runs.map(({ command }) => `\`${command}\``))], 3);
}

export function notFullSuite(record: SessionRecord, ending: Ending): string | undefined {
  const runs = runsMeant(record, ending);
  const root = ending.work.workspaces[0]?.root;
  const isPart = (run: StoredReceipt): boolean =>
    selectsByName(run) || pathsOf(run).length + packagesNamed(run).length > 0;
  if (!root || runs.length === 0 || !runs.every(isPart)) return undefined;
  // Parts can add up to the whole.
  const parts = runs.filter((run) => !selectsByName(run));
  const [paths, names] = [parts.flatMap(pathsOf), parts.flatMap(packagesNamed)];
  const isOfRuns = (path: string): boolean =>
    runs.some(({ ecosystem = "" }) => ECOSYSTEMS[ecosystem]?.source.test(path) ?? true);
  const tests = projectFiles(root).filter(
    (path) => isTestFile(path) && isOfRuns(path) && !/conftest|__init__/.test(path),
  );
  const hasRun = (test: string): boolean =>
    paths.some((path) => isWithin(join(root, test), path)) ||
    names.some((name) => isNamed(packageOf(join(root, test), root), name));
  const folders = new Set([...paths.filter((path) => !/\.\w+$/.test(path)), ...names]);
  if (tests.length > 0 ? tests.every(hasRun) : folders.size > 1) return undefined;
  return `Only a part of it ran: ${commandsOf(runs)}.`;
}

function ecosystemOf(path: string): string | undefined {
  return Object.keys(ECOSYSTEMS).find((name) => ECOSYSTEMS[name]?.source.test(path));
}

function mayRunLanguage(run: StoredReceipt, ecosystem: string): boolean {
  if (run.ecosystem === ecosystem || !Object.hasOwn(ECOSYSTEMS, run.ecosystem ?? "")) return true;
  const spelled = spelledOut(run);
  // Maven and Gradle often run a front end's tests too.
  return spelled === undefined
    ? ecosystem === "js" || run.ecosystem === "js"
    : (ECOSYSTEMS[ecosystem]?.runner.test(spelled) ?? true);
}

/** The tests that belong to a file are those of its package. In Go, each folder is one. */
function homeOf(path: string, root: string): string {
  return path.endsWith(".go") ? dirname(path) : packageOf(path, root);
}

function mayTest(run: StoredReceipt, path: string, root: string): boolean {
  const [ecosystem, home] = [ecosystemOf(path), homeOf(path, root)];
  if (ecosystem === undefined) return true;
  if (!mayRunLanguage(run, ecosystem))
    return END_TO_END.test(run.command) || /pyo3|napi|wasm|cdylib/.test(textOf(home, "Cargo.toml"));
  const [names, paths] = [packagesNamed(run), pathsOf(run)];
  if (names.length > 0) return home === root || names.some((name) => isNamed(home, name));
  const places = paths.length > 0 ? paths : [run.cwd];
  if (run.tool === "go test") return places.some((place) => isWithin(home, place) || dirname(place) === home);
  return home === root || places.some((place) => isWithin(packageOf(path, root), packageOf(place, root)));
}

/** The changed files whose tests did not run. Unless `all` were said to pass, the tests of any one file will do. */
function leftOut(workspace: Workspace, runs: readonly StoredReceipt[], all: boolean): readonly string[] {
  const { root, changed, toTry } = workspace;
  const source = changed.filter(ecosystemOf).slice(0, MOST_FILES);
  const missed = source.filter(
    (path) => !runs.some((run) => !isWithin(run.cwd, root) || mayTest(run, join(root, path), root)),
  );
  if (missed.length === 0 || (!all && missed.length < source.length)) return [];
  const tests = projectFiles(root).filter((path) => isTestFile(path) && ecosystemOf(path));
  // Code that has no tests of its own leaves none out.
  const hasTests = (path: string): boolean => {
    const home = homeOf(join(root, path), root);
    if (path.endsWith(".rs") && textOf(root, path).includes("#[test]")) return true;
    return tests.some(
      (test) =>
        ecosystemOf(test) === ecosystemOf(path) &&
        isWithin(join(root, test), home) &&
        homeOf(join(root, test), root) === home,
    );
  };
  return toTry(tests.length === 0 && missed.length === source.length ? missed : missed.filter(hasTests));
}

export function testedElsewhere(
  { all }: ClaimOf<"tests pass">,
  record: SessionRecord,
  ending: Ending,
): string | undefined {
  const runs = runsMeant(record, ending);
  const missed = runs.length > 0 ? ending.work.workspaces.flatMap((workspace) => leftOut(workspace, runs, all)) : [];
  if (missed.length === 0) return undefined;
  return `Only ${commandsOf(runs)} ran, in another package or language than ${listed(missed, 3)}.`;
}

export function languageNotRun({ ecosystem }: ClaimOf<"tests in">, record: SessionRecord): string | undefined {
  const runs = record.runs.filter(({ kind }) => kind === "test");
  if (!record.isWhole || runs.length === 0 || ranUnknown(record, 0)) return undefined;
  if (runs.some((run) => mayRunLanguage(run, ecosystem))) return undefined;
  return `The only tests that ran are in another language: ${commandsOf(runs)}.`;
}
