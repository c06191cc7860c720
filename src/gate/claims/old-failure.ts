import { join } from "node:path";
import { type StoredReceipt, showsFault } from "../../checks/receipts/receipt.ts";
import { reaches } from "../../checks/receipts/written.ts";
import { isTestFile } from "../../snapshots/code.ts";
import { listed } from "../../system/wording.ts";
import { type Evidence, MOST_COMPARED } from "../evidence.ts";
import { isAsWide, sameJob } from "../failures.ts";
import { type Ending, told } from "../gaps.ts";
import type { ClaimOf } from "./read-claims.ts";
import type { SessionRecord } from "./record.ts";

/** Says that the check passed, if it did, on code that differs from today's only by what this session changed. */
function passedBefore(
  failure: StoredReceipt,
  evidence: Evidence,
  claim: ClaimOf<"old failure">,
  record: SessionRecord,
) {
  const { root, changed } = evidence.workspace;
  const isLike = (run: StoredReceipt): boolean => run.kind === failure.kind && sameJob(run, failure);
  // `npm test` and `npm run test:e2e` may have no test in common.
  const takesItIn = (run: StoredReceipt): boolean =>
    (run.key === failure.key && run.cwd === failure.cwd) ||
    (isAsWide(run, failure) &&
      run.tool === failure.tool &&
      (run.tool !== undefined || failure.targets.every((each) => /[/.]/.test(each))));
  const earlier = evidence.all.filter((run) => run !== failure && isLike(run)).slice(0, MOST_COMPARED);
  const pass = earlier.find((run) => run.outcome === "passed" && run.at < failure.at && takesItIn(run));
  if (!pass) return undefined;
  const since = evidence.changedSince(pass);
  const isOwn = (path: string): boolean =>
    changed.includes(path) || record.writes.some((write) => reaches(write, join(root, path)));
  if (since.length === 0 || !since.every(isOwn)) return undefined;
  // A new test can bring an old bug to light.
  if (since.every(isTestFile) || (claim.ofBug && since.some(isTestFile))) return undefined;
  // It has also failed without those changes, so it fails only now and then.
  const failedWithout = (run: StoredReceipt): boolean =>
    showsFault(run) && (run.tree !== undefined && pass.tree !== undefined ? run.tree === pass.tree : run.at < pass.at);
  const isStashed = (run: StoredReceipt): boolean =>
    showsFault(run) &&
    evidence.attempts.includes(run) &&
    run.at > pass.at &&
    changed.length > 0 &&
    evidence.lacksChanges(run);
  if (earlier.some((run) => failedWithout(run) || isStashed(run))) return undefined;
  return `\`${pass.command}\` passed before you changed ${listed(since, 3)}. Then ${told(failure)}`;
}

/** "Pre-existing and unrelated" is refuted only if it holds for none of the failures that it can mean. */
export function notAnOldFailure(
  claim: ClaimOf<"old failure">,
  record: SessionRecord,
  { trees }: Ending,
): string | undefined {
  const facts = trees.flatMap(({ evidence, failing }) =>
    failing
      .filter(({ kind }) => (claim.kinds.length > 0 ? claim.kinds.includes(kind) : kind !== "run"))
      .map((failure) => (failure.cause === "timeout" ? undefined : passedBefore(failure, evidence, claim, record))),
  );
  return facts.includes(undefined) ? undefined : facts[0];
}
