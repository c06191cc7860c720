import type { StoredReceipt } from "../../checks/receipts/receipt.ts";
import type { Evidence } from "../evidence.ts";
import { type Ending, failed, type Gap, lastAttempt } from "../gaps.ts";

// Claims of the final message that the record refutes. Each function sets one kind of claim beside the facts.

/** Whether a failure is that of the very thing that the message says passes. */
function refutes(failure: StoredReceipt, evidence: Evidence, { message }: Ending): boolean {
  if (!message.saysPasses(failure.kind) || (failure.cause === "crash" && failure.kind !== "test")) return false;
  const passedSince = evidence.own.some(
    (run) => run.kind === failure.kind && run.at > failure.at && evidence.speaksFor(run),
  );
  // "The new tests pass" can be true beside an old failure. "All tests pass" cannot, until those have run again.
  const isWholeClaim = failure.kind === "test" && message.saysAllTestsPass;
  if (evidence.isFresh(failure)) return isWholeClaim || !passedSince;
  return isWholeClaim && passedSince && evidence.attempts.includes(failure) && Boolean(failure.failingTests?.length);
}

function passesButFailed(ending: Ending): Gap | undefined {
  const refuting = ending.trees.flatMap(({ evidence, failing }) =>
    failing.filter((each) => refutes(each, evidence, ending)),
  );
  return refuting.length > 0 ? failed(refuting, "The message says that it passes, but on this code:") : undefined;
}

function testsPassButNoneRan({ message, trees }: Ending): Gap | undefined {
  const all = trees.map(({ evidence }) => evidence);
  const touched = all.filter(({ workspace }) => workspace.changed.length > 0);
  if (!message.saysTestsPass || touched.length === 0) return undefined;
  const isTested = (evidence: Evidence): boolean => {
    // A script or a command that fable does not know may be the tests that are meant.
    const mayBeTests = (run: StoredReceipt): boolean =>
      evidence.speaksFor(run) && (run.kind === "test" || (run.kind === "run" && !run.via && !evidence.strict));
    return evidence.uncovered(mayBeTests).length === 0;
  };
  if (touched.some(isTested)) return undefined;
  const lead = "The message says that tests pass, but no test has passed on the code as it stands.";
  return { kind: "untested", fact: [lead, ...lastAttempt(all, ({ kind }) => kind === "test")].join("\n") };
}

export const REFUTATIONS: readonly ((ending: Ending) => Gap | undefined)[] = [passesButFailed, testsPassButNoneRan];
