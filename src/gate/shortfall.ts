import { join } from "node:path";
import type { StoredReceipt } from "../checks/receipts/receipt.ts";
import { latestRun } from "../checks/receipts/states.ts";
import type { Config } from "../project/config/config.ts";
import { listed } from "../system/wording.ts";
import type { Evidence } from "./evidence.ts";
import type { Message } from "./message/read-message.ts";
import { mayReach } from "./reach.ts";

/** How the evidence falls short of "done". */
export interface Shortfall {
  readonly kind: "failing" | "unchecked" | "untested" | "required";
  readonly fact: string;
}

function told({ command, outcome, line, cause }: StoredReceipt): string {
  if (outcome === "empty") return `\`${command}\` ran no tests: ${line}`;
  if (outcome === "unknown") return `\`${command}\` does not count: ${line}.`;
  return `\`${command}\` ${cause === "start" ? "could not run" : "failed"}: ${line}`;
}

/** Why the latest attempt does not count, if there was one. */
function lastAttempt(evidence: readonly Evidence[], wanted: (receipt: StoredReceipt) => boolean): string[] {
  for (const { attempts, outdatedBy } of evidence) {
    const last = attempts.find(wanted);
    if (!last) continue;
    if (last.outcome !== "passed") return [told(last)];
    const changed = outdatedBy(last);
    const why = changed.length > 0 ? `then this changed: ${listed(changed)}` : "does not run that code";
    return [`\`${last.command}\` passed, but ${why}.`];
  }
  return [];
}

/** The changed files without a fresh pass. A submodule's files are in two working trees, and either may vouch for them. */
function unchecked(evidence: readonly Evidence[]): string[] {
  const files = evidence.flatMap(({ workspace: { root, changed }, fresh }, at) =>
    changed.map((path) => ({
      absolute: join(root, path),
      shown: at === 0 ? path : join(root, path),
      vouched: fresh.some((receipt) => mayReach(receipt, path)),
    })),
  );
  return [...Map.groupBy(files, ({ absolute }) => absolute).values()].flatMap((views) =>
    views.some(({ vouched }) => vouched) ? [] : (views[0]?.shown ?? []),
  );
}

function unmetRequirements(evidence: readonly Evidence[], { gate, checks }: Config): string[] {
  return gate.require.filter((name) => {
    // A name that is not declared can never pass; `fable status` points it out.
    const line = Object.hasOwn(checks, name) ? checks[name] : undefined;
    const isMet = ({ all, outdatedBy }: Evidence): boolean => {
      const run = latestRun(name, line ?? "", all);
      return run?.outcome === "passed" && outdatedBy(run).length === 0;
    };
    return line !== undefined && !evidence.some(isMet);
  });
}

export function findShortfall(evidence: readonly Evidence[], message: Message, config: Config): Shortfall | undefined {
  const changedCode = evidence.some(({ workspace }) => workspace.changed.length > 0);
  // With no change there is nothing to prove, but tests that just failed still cannot be said to pass.
  const failing = evidence
    .flatMap((each) => each.failing)
    .filter(({ kind }) => changedCode || (kind === "test" && message.saysTestsPass));
  if (failing.length > 0) return { kind: "failing", fact: failing.slice(0, 3).map(told).join("\n") };
  if (!changedCode) return undefined;
  const files = unchecked(evidence);
  if (files.length > 0) {
    const lead = `No check has passed on the code as it stands. Changed: ${listed(files)}.`;
    return { kind: "unchecked", fact: [lead, ...lastAttempt(evidence, () => true)].join("\n") };
  }
  const unmet = unmetRequirements(evidence, config);
  if (unmet.length > 0) {
    return {
      kind: "required",
      fact: `These required checks have not passed on the code as it stands: ${listed(unmet)}.`,
    };
  }
  const isTest = ({ kind }: StoredReceipt): boolean => kind === "test";
  if (!message.saysTestsPass || evidence.some(({ fresh }) => fresh.some(isTest))) return undefined;
  const lead = "The message says that tests pass, but no test has passed on the code as it stands.";
  return { kind: "untested", fact: [lead, ...lastAttempt(evidence, isTest)].join("\n") };
}
