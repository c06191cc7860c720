import { basename } from "node:path";
import { latestOfEach, type StoredReceipt, showsFault } from "../checks/receipts/receipt.ts";
import { isTestFile } from "../snapshots/code.ts";
import { isWithin } from "../system/paths.ts";
import { packagesNamed, selectsByName } from "./claims/scope.ts";
import { type Evidence, MOST_COMPARED } from "./evidence.ts";

/** Here tests cannot run without the code being compiled and its types checked. */
export const COMPILED = /^(?:rust|go|jvm|dotnet|swift|native|haskell|beam)$/;
const CHECKS_LAYOUT = /format|fmt|prettier|black/;
const MOST_FAILURES = 8;

/** Whether a command looks for the same sort of fault as the failing one. */
export function sameJob(run: StoredReceipt, failure: StoredReceipt): boolean {
  if (run.ecosystem && failure.ecosystem && run.ecosystem !== failure.ecosystem) return false;
  if (run.kind === failure.kind) {
    // Linters look for different things, and so do a unit runner and a browser runner.
    const distinct = run.kind === "lint" || /playwright|cypress/.test(`${run.tool}${failure.tool}`);
    return !distinct || !run.tool || !failure.tool || run.tool === failure.tool;
  }
  if (failure.kind !== "build" && failure.kind !== "types") return false;
  if (run.kind === "build") return true;
  const compiles = COMPILED.test(failure.ecosystem ?? run.ecosystem ?? "native") || failure.tool === "py_compile";
  return compiles && (run.kind !== "lint" || run.tool === "cargo clippy");
}

export function isAsWide(pass: StoredReceipt, failure: StoredReceipt): boolean {
  const place = `${failure.cwd}/`.replaceAll("\\", "/");
  const includes = (target: string): boolean => pass.targets.some((own) => target.includes(own));
  const targets = failure.targets.length > 0 ? failure.targets : [place];
  const reachesThere = isWithin(failure.cwd, pass.cwd) || failure.targets.includes(basename(pass.cwd));
  return (
    reachesThere &&
    pass.filters.every((filter) => failure.filters.includes(filter)) &&
    (pass.targets.length === 0 || targets.every(includes))
  );
}

/** Whether a narrower run takes in everything that the wider one reported as failing. */
function rerunsTheFailures(pass: StoredReceipt, failure: StoredReceipt): boolean {
  if (pass.filters.some((filter) => /^--(?:lf|last-failed|only-failures|failed)$/.test(filter))) return true;
  if (pass.filters.some((filter) => /deselect|ignore|skip|exclude|invert|\bnot\b/.test(filter))) return false;
  // Runners print a test under a shorter name than they are asked for: `com.shop.CartTest#adds`, `Name~Adds`.
  const names = pass.filters
    .flatMap((filter) => filter.replace(/^\S+ |[$^()*]/g, "").split(/[|,]/))
    .flatMap((name) => name.split(/[.#~=]|::/).slice(-1));
  const words = [...pass.targets, ...names].filter((word) => word !== "");
  const lines = failure.failingTests?.length ? failure.failingTests : [`${failure.command} ${failure.line}`];
  const files = failure.kind === "test" ? (failure.files?.filter(isTestFile) ?? []) : [];
  // Some runners name the file or package on one line and its tests on others. Either list covers the failures.
  const lists = Map.groupBy(lines, (line) => /\w\.\w+\b/.test(line) && line.includes("/"));
  const isRerun = (list: readonly string[]): boolean => list.every((line) => words.some((word) => line.includes(word)));
  return lists.values().some(isRerun) || (files.length > 0 && !selectsByName(pass) && isRerun(files));
}

/** The names of failing tests do not tell which package, module or project they are in. */
function runsWholePackages(pass: StoredReceipt): boolean {
  const byProject =
    /^(?:jvm|dotnet)$/.test(pass.ecosystem ?? "") && pass.filters.every((each) => each.startsWith("-pl"));
  return byProject || (packagesNamed(pass).length > 0 && !selectsByName(pass));
}

/** Its output shows tests that failed, or a file at fault. Any other failure may be that of a wrong command or folder. */
function isSpecific({ failedTests, failingTests, files, line }: StoredReceipt): boolean {
  return Boolean(failedTests || failingTests?.length || files?.length) || /\b[1-9]\d* fail/i.test(line);
}

function clearsProgramFailure(pass: StoredReceipt, failure: StoredReceipt, evidence: Evidence): boolean {
  const sameCode = failure.targets.length === 0 || pass.targets.some((file) => failure.targets.includes(file));
  if (pass.kind !== "test" && !(pass.kind === "run" && sameCode)) return false;
  // A program that exits non-zero without crashing may just have been shown bad input.
  const refusedInput = failure.cause === undefined && pass.key !== failure.key && evidence.isFresh(pass);
  return refusedInput || (pass.at > failure.at && (pass.kind === "run" || !evidence.isFresh(failure)));
}

function clears(pass: StoredReceipt, failure: StoredReceipt, evidence: Evidence, needsWholeRun: boolean): boolean {
  const identical = pass.key === failure.key && pass.cwd === failure.cwd;
  if (!identical && failure.kind === "run") return clearsProgramFailure(pass, failure, evidence);
  if (!identical && !sameJob(pass, failure)) return false;
  const later = (pass.began ?? pass.at) > (failure.began ?? failure.at);
  const isStale = (): boolean => evidence.changedSince(failure).length > 0;
  // A result that cannot be read does not take back a failure on the same code.
  if (pass.outcome !== "passed") return later && isStale();
  // A later failure on code that has since been put back, as when proving that a test can fail, does not count.
  if (identical || isAsWide(pass, failure)) return later || (isStale() && evidence.isFresh(pass));
  if (!later || needsWholeRun) return false;
  if (failure.cause === "timeout" || (!evidence.strict && !isSpecific(failure))) return true;
  if (!evidence.strict && runsWholePackages(pass) && isStale()) return true;
  return (isStale() || !evidence.strict) && rerunsTheFailures(pass, failure);
}

/** A probe is as likely at fault as the code, and one that timed out showed nothing. Either yields to a run that passed. */
function isPutAside(failure: StoredReceipt, passes: readonly StoredReceipt[], evidence: Evidence): boolean {
  const pass = passes.find(({ kind, outcome }) => outcome === "passed" && (kind === "test" || kind === "run"));
  if (evidence.strict || !pass) return false;
  if (failure.cause === "timeout") return pass.kind === failure.kind && evidence.isFresh(pass);
  return pass.at > failure.at && (failure.kind === "run" || failure.kind === "test") && evidence.isProbe(failure);
}

/**
 * The agent's failures that no passing run has answered: those of this turn, and the latest tests of an earlier one.
 * `needsWholeRun`: a run of just the tests that failed is no answer.
 */
export function standingFailures(
  evidence: Evidence,
  deletedFiles: readonly string[],
  needsWholeRun: boolean,
): StoredReceipt[] {
  const { all, own, attempts } = evidence;
  const lastTest = own.find((each) => each.kind === "test" && showsFault(each));
  const isForgotten = ({ command, failingTests = [] }: StoredReceipt): boolean => {
    const isOfDeleted = (text: string): boolean => deletedFiles.some((path) => text.includes(basename(path)));
    return isOfDeleted(command) || (failingTests.length > 0 && failingTests.every(isOfDeleted));
  };
  const failures = latestOfEach([...attempts.filter(showsFault), ...(lastTest ? [lastTest] : [])]);
  const passes = all.filter((each) => evidence.speaksFor(each));
  const isAnswered = (failure: StoredReceipt): boolean =>
    evidence.raisedOnPurpose(failure) ||
    isPutAside(failure, passes, evidence) ||
    passes.some(
      (pass, at) => (pass.at > failure.at || at < MOST_COMPARED) && clears(pass, failure, evidence, needsWholeRun),
    );
  return failures
    .filter((failure) => !isForgotten(failure))
    .slice(0, MOST_FAILURES)
    .filter((failure) => !isAnswered(failure));
}

/** Names a failing test the same way in every run. */
function withoutNumbers(line: string): string {
  return line.replace(/[\d.]+/g, "");
}

/** The latest like run on code without any of this turn's changes. */
function runBeforeChange(failure: StoredReceipt, evidence: Evidence): StoredReceipt | undefined {
  const isLike = (run: StoredReceipt): boolean =>
    run.key === failure.key || (run.kind === failure.kind && showsFault(run) && sameJob(run, failure));
  return evidence.all
    .values()
    .filter((run) => run !== failure && (run.outcome === "passed" || showsFault(run)) && isLike(run))
    .take(MOST_COMPARED)
    .find((run) => evidence.lacksChanges(run));
}

function failedTheSame(before: StoredReceipt, now: StoredReceipt): boolean {
  if (before.outcome !== "failed" || (now.failedTests ?? 0) > (before.failedTests ?? Infinity)) return false;
  const faults = ({ failingTests, files }: StoredReceipt): string[] =>
    (failingTests?.length ? failingTests : (files ?? [])).map(withoutNumbers);
  const [earlier, later] = [faults(before), faults(now)];
  if (earlier.length > 0 && later.length > 0) return later.every((fault) => earlier.includes(fault));
  return before.key === now.key || withoutNumbers(before.line) === withoutNumbers(now.line);
}

/** Whether the record proves that this turn's changes left a check failing on the code as it stands. */
export function isThisWorks(failure: StoredReceipt, evidence: Evidence): boolean {
  const { kind, cause, command } = failure;
  const { attempts, workspace } = evidence;
  // What a linter objects to may be a comment or the layout.
  const changes = kind === "lint" ? evidence.changedSince(failure) : evidence.outdatedBy(failure);
  if (!attempts.includes(failure) || cause === "timeout" || changes.length > 0) return false;
  // A program may exit 1 by design, and a crash beside a linter or a build is another command's.
  if (kind === "run" ? cause !== "crash" || !evidence.runsChange(failure) : cause === "crash" && kind !== "test")
    return false;
  if (kind === "lint" && CHECKS_LAYOUT.test(command)) return false;
  // A test that is written before its code is meant to fail.
  if (kind !== "lint" && workspace.changed.every(isTestFile)) return false;
  const before = runBeforeChange(failure, evidence);
  if (before?.outcome === "passed" && evidence.own.includes(before)) return true;
  // A linter that names no file and counts no problem is itself broken.
  if (kind === "lint" && !failure.files?.length && !/\b[1-9]\d* \w|\bFailed$/.test(failure.line)) return false;
  return !evidence.blamesOthers(failure) && !(before && failedTheSame(before, failure));
}
