import { readTaskNotifications } from "../../clients/claude/notification.ts";
import { readOutputFile } from "../../clients/claude/shell-result.ts";
import type { RuleContext } from "../../project/rule.ts";
import { projectJournal } from "../../project/state/journal.ts";
import { backgroundPlans, receiptsFrom } from "./planned.ts";
import { receipts } from "./receipt.ts";

/** Gives background checks their outcome when the client reports it. They ran on the code as it was at their launch. */
export function settleTasks(prompt: string, { journal }: RuleContext): undefined {
  for (const { taskId, status, exitCode, outputFile } of readTaskNotifications(prompt)) {
    const launch = journal.last(backgroundPlans, ({ task }) => task === taskId);
    if (!launch) continue;
    const settled = receiptsFrom(launch.plan, {
      ending: status === "completed" || status === "failed" ? "exited" : "interrupted",
      exitCode: exitCode ?? (status === "completed" ? 0 : 1),
      output: readOutputFile(outputFile) ?? "",
    });
    for (const { root, receipt } of settled) projectJournal(root).append(receipts, { ...receipt, began: launch.at });
  }
}
