import { join } from "node:path";
import { requiredChecks } from "../checks/declared.ts";
import type { StoredReceipt } from "../checks/receipts/receipt.ts";
import { latestRun } from "../checks/receipts/states.ts";
import type { RuleContext } from "../project/rule.ts";
import { turnStates, turns } from "../snapshots/turns.ts";
import { listed } from "../system/wording.ts";
import type { StopEvent } from "./activity.ts";
import type { Work } from "./changed-code.ts";
import type { Evidence } from "./evidence.ts";
import { isThisWorks } from "./failures.ts";
import type { Message } from "./message/read-message.ts";

/** All that the gate has before it when an agent stops. */
export interface Ending {
  readonly event: StopEvent;
  readonly context: RuleContext;
  readonly message: Message;
  readonly work: Work;
  /** For each working tree, its record and the failures that stand there. */
  readonly trees: readonly { readonly evidence: Evidence; readonly failing: readonly StoredReceipt[] }[];
}

/** How the record falls short of "done". */
export interface Gap {
  readonly kind: "failing" | "untried" | "untested" | "required";
  /** One paragraph, which the user also sees if the agent insists. */
  readonly fact: string;
}

export function told({ command, outcome, line, cause }: StoredReceipt): string {
  if (outcome === "empty") return `\`${command}\` ran no tests: ${line}`;
  if (outcome === "unknown") return `\`${command}\` does not count: ${line}.`;
  return `\`${command}\` ${cause === "start" ? "could not run" : "failed"}: ${line}`;
}

export function failed(failures: readonly StoredReceipt[], ...lead: string[]): Gap {
  return { kind: "failing", fact: [...lead, ...failures.slice(0, 3).map(told)].join("\n") };
}

/** Why the latest attempt does not count, if there was one. */
export function lastAttempt(all: readonly Evidence[], wanted: (receipt: StoredReceipt) => boolean): string[] {
  for (const evidence of all) {
    const last = evidence.attempts.find(wanted);
    if (!last) continue;
    if (!evidence.speaksFor(last)) return [told(last)];
    const changed = evidence.outdatedBy(last);
    const why = changed.length > 0 ? `then this changed: ${listed(changed)}` : "does not run that code";
    return [`\`${last.command}\` ${last.outcome === "passed" ? "passed" : "ran"}, but ${why}.`];
  }
  return [];
}

export function leftFailing({ trees }: Ending): Gap | undefined {
  if (trees.every(({ evidence }) => evidence.workspace.changed.length === 0)) return undefined;
  const holding = trees.flatMap(({ evidence, failing }) =>
    failing.filter((failure) => evidence.strict || isThisWorks(failure, evidence)),
  );
  return holding.length > 0 ? failed(holding) : undefined;
}

/** The agent has only answered a message that came after its last edit, and says nothing of the work. */
function isAside({ event, context: { journal }, message, trees }: Ending): boolean {
  if (event.name !== "Stop" || message.saysItWorks || message.saysFinished) return false;
  const prompted = journal.last(turnStates, ({ state }) => state === "prompted")?.at ?? 0;
  return trees.every(({ evidence: { workspace } }) =>
    workspace.changed.every((path) => workspace.changedAt(path) < prompted),
  );
}

/** The user has taken the checking on, or is asked to, and the message does not say that the work has been tried. */
function isLeftToUser({ context: { journal }, message }: Ending): boolean {
  if (message.saysItWorks) return false;
  return message.handsOver || journal.last(turns, ({ waivesChecks }) => waivesChecks === true) !== undefined;
}

export function untried(ending: Ending): Gap | undefined {
  const all = ending.trees.map(({ evidence }) => evidence);
  const { strict } = ending.context.config.gate;
  if (!strict && (isAside(ending) || isLeftToUser(ending))) return undefined;
  const open = all.map((evidence) => new Set(evidence.untried(!ending.message.saysItWorks)));
  const files = all.flatMap(({ workspace: { root, changed } }, at) =>
    changed.map((path) => ({
      absolute: join(root, path),
      shown: at === 0 ? path : join(root, path),
      isOpen: open[at]?.has(path),
    })),
  );
  // A submodule's files are in two working trees, and a run in either will do.
  const shown = [...Map.groupBy(files, ({ absolute }) => absolute).values()].flatMap((views) =>
    views.every(({ isOpen }) => isOpen) ? (views[0]?.shown ?? []) : [],
  );
  if (shown.length === 0) return undefined;
  const lead = `No check has passed on the code as it stands. Changed: ${listed(shown)}.`;
  return { kind: "untried", fact: [lead, ...lastAttempt(all, () => true)].join("\n") };
}

/** Whatever the setting of `gate.strict`, a required check must have passed on exactly this code. */
export function unmetRequirements({ trees, context: { config } }: Ending): Gap | undefined {
  const changed = trees.flatMap(({ evidence }) => evidence.workspace.changed);
  const unmet = (changed.length > 0 ? requiredChecks(config, changed) : []).filter((name) => {
    // A name that is not declared can never pass; `fable status` points it out.
    const line = Object.hasOwn(config.checks, name) ? config.checks[name] : undefined;
    const isMet = (evidence: Evidence): boolean => {
      const run = latestRun(name, line ?? "", evidence.all);
      return run?.outcome === "passed" && evidence.changedSince(run).length === 0;
    };
    return line !== undefined && !trees.some(({ evidence }) => isMet(evidence));
  });
  const fact = `These required checks have not passed on the code as it stands: ${listed(unmet)}.`;
  return unmet.length > 0 ? { kind: "required", fact } : undefined;
}
