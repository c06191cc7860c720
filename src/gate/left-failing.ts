import { basename } from "node:path";
import type { StoredReceipt } from "../checks/receipts/receipt.ts";
import { isWithin } from "../system/paths.ts";

interface Circumstances {
  isFresh(receipt: StoredReceipt): boolean;
  /** The final message says that the whole suite passes, which a run of part of it cannot show. */
  readonly claimsWholeSuite: boolean;
}

function sameEcosystem(pass: StoredReceipt, failure: StoredReceipt): boolean {
  return !pass.ecosystem || !failure.ecosystem || pass.ecosystem === failure.ecosystem;
}

/** Here tests cannot run without the code being compiled and its types checked. */
const COMPILED = /^(?:rust|go|jvm|dotnet|swift|native|haskell|beam)$/;

/** Whether the passing command looks for the same sort of fault as the failing one. */
function sameJob(pass: StoredReceipt, failure: StoredReceipt): boolean {
  if (!sameEcosystem(pass, failure)) return false;
  if (pass.kind === failure.kind) {
    // Linters look for different things, and so do a unit runner and a browser runner.
    const distinct = pass.kind === "lint" || /playwright|cypress/.test(`${pass.tool}${failure.tool}`);
    return !distinct || !pass.tool || !failure.tool || pass.tool === failure.tool;
  }
  if (failure.kind !== "build" && failure.kind !== "types") return false;
  if (pass.kind === "build") return true;
  const compiles = COMPILED.test(failure.ecosystem ?? pass.ecosystem ?? "native") || failure.tool === "py_compile";
  return compiles && (pass.kind !== "lint" || pass.tool === "cargo clippy");
}

function isAsWide(pass: StoredReceipt, failure: StoredReceipt): boolean {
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
  const words = [...pass.targets, ...pass.filters.map((filter) => filter.replace(/^\S+ |[$^]/g, ""))];
  if (pass.filters.some((filter) => /^--(?:lf|last-failed|only-failures|failed)$/.test(filter))) return true;
  const lines = failure.failingTests?.length ? failure.failingTests : [failure.line];
  const named = (line: string): boolean => words.some((word) => word !== "" && line.includes(word));
  // Some runners name the file or package on one line and its tests on others. Either list covers the failures.
  const lists = Map.groupBy(lines, (line) => /\w\.\w+\b/.test(line) && line.includes("/"));
  return lists.values().some((list) => list.every(named));
}

function clearsProgramFailure(pass: StoredReceipt, failure: StoredReceipt, { isFresh }: Circumstances): boolean {
  const sameCode = failure.targets.length === 0 || pass.targets.some((file) => failure.targets.includes(file));
  if (pass.kind !== "test" && !(pass.kind === "run" && sameCode)) return false;
  // A program that exits non-zero without crashing may just have been shown bad input.
  const refusedInput = failure.cause === undefined && pass.key !== failure.key && isFresh(pass);
  return refusedInput || (pass.at > failure.at && (pass.kind === "run" || !isFresh(failure)));
}

function clears(pass: StoredReceipt, failure: StoredReceipt, circumstances: Circumstances): boolean {
  const { isFresh, claimsWholeSuite } = circumstances;
  const identical = pass.key === failure.key && pass.cwd === failure.cwd;
  if (!identical && failure.kind === "run") return clearsProgramFailure(pass, failure, circumstances);
  if (!identical && !sameJob(pass, failure)) return false;
  const later = (pass.began ?? pass.at) > (failure.began ?? failure.at);
  // A later failure on code that has since been put back, as when proving that a test can fail, does not count.
  if (identical || isAsWide(pass, failure)) return later || (isFresh(pass) && !isFresh(failure));
  if (!later || claimsWholeSuite) return false;
  return failure.cause === "timeout" || (!isFresh(failure) && rerunsTheFailures(pass, failure));
}

/** The failures that no passing run has answered. A runner that never started says nothing about the code. */
export function leftFailing(
  failures: readonly StoredReceipt[],
  passes: readonly StoredReceipt[],
  circumstances: Circumstances,
): StoredReceipt[] {
  return failures.filter(
    (failure) => failure.cause !== "start" && !passes.some((pass) => clears(pass, failure, circumstances)),
  );
}
