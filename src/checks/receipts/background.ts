import type { EndedTask } from "../../clients/event.ts";
import type { RuleContext } from "../../project/rule.ts";
import { defineStream, projectJournal } from "../../project/state/journal.ts";
import { flag, type Infer, listOf, number, object, optional, text } from "../../system/shape.ts";
import { type Ending, PRECEDED } from "../check.ts";
import { judgeSteps } from "../judge.ts";
import { visibilityShape } from "../visibility.ts";
import { completed, type Receipt, RUN_FIELDS, receipts, worstOf } from "./receipt.ts";

const stepShape = object({
  check: object({ kind: RUN_FIELDS.kind, tool: RUN_FIELDS.tool, via: RUN_FIELDS.via, buildsToo: optional(flag) }),
  /** Its visibility, under the name that 0.1.0 stored. */
  exposure: visibilityShape,
});

const pendingShape = object({
  steps: listOf(stepShape),
  /** Each takes the worst outcome of the steps at its positions, and goes to the journal of its root. */
  drafts: listOf(object({ root: text, positions: listOf(number), draft: object(RUN_FIELDS) })),
});

/** The receipts that a command line will leave, once it is known how the line ended. */
export type Pending = Infer<typeof pendingShape>;

/** In a session's journal: command lines with checks in them that went to the background. */
export const backgroundPlans = defineStream("background-checks", object({ task: text, plan: pendingShape }));

export function receiptsFrom({ steps, drafts }: Pending, ending: Ending): { root: string; receipt: Receipt }[] {
  const judgements = judgeSteps(
    steps.map(({ check, exposure }) => ({ check, visibility: exposure })),
    ending,
  );
  return drafts.flatMap(({ root, positions, draft }) => {
    const worst = worstOf(positions.flatMap((at) => judgements[at] ?? []));
    return worst && worst !== PRECEDED ? [{ root, receipt: completed(draft, worst) }] : [];
  });
}

/** Gives background checks their outcome when the client reports it. They ran on the code as it was at their launch. */
export function settleTasks(tasks: readonly EndedTask[], { journal }: RuleContext): undefined {
  for (const { id, ending, exitCode, output } of tasks) {
    const launch = journal.last(backgroundPlans, ({ task }) => task === id);
    if (!launch) continue;
    const settled = receiptsFrom(launch.plan, { ending, exitCode, output: output() });
    for (const { root, receipt } of settled) projectJournal(root).append(receipts, { ...receipt, began: launch.at });
  }
}
