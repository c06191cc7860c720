import type { EndedTask } from "../../clients/event.ts";
import type { RuleContext } from "../../project/rule.ts";
import { projectJournal } from "../../project/state/journal.ts";
import { backgroundPlans, receiptsFrom } from "./planned.ts";
import { receipts } from "./receipt.ts";

/** Gives background checks their outcome when the client reports it. They ran on the code as it was at their launch. */
export function settleTasks(tasks: readonly EndedTask[], { journal }: RuleContext): undefined {
  for (const { id, ending, exitCode, output } of tasks) {
    const launch = journal.last(backgroundPlans, ({ task }) => task === id);
    if (!launch) continue;
    const settled = receiptsFrom(launch.plan, { ending, exitCode, output: output() });
    for (const { root, receipt } of settled) projectJournal(root).append(receipts, { ...receipt, began: launch.at });
  }
}
