import { commandLines } from "../../checks/receipts/commands.ts";
import type { HookEvent } from "../../clients/event.ts";
import { fablePath } from "../../project/fable-files.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { realPath } from "../../system/paths.ts";
import { LEDGER_FILE } from "../activation.ts";

type ToolEnd = HookEvent<"PostToolUse" | "PostToolUseFailure">;

const LEDGER_COMMAND = /\bfable(?:\.exe)?["']?\s+(?:card\s+(?:add|done|defer)|pause|resume)\b/;
const LEDGER_NAME = /LEDGER\.md/i;

function commandWrote(ledger: string, command: string, { agentId }: ToolEnd, { journal }: RuleContext): boolean {
  if (LEDGER_COMMAND.test(command)) return true;
  if (!LEDGER_NAME.test(command)) return false;
  const line = journal.last(commandLines, ({ agent }) => agent === agentId);
  return line === undefined || line.opaque || line.wrote.includes(ledger);
}

async function afterTool(event: ToolEnd, context: RuleContext): Promise<undefined> {
  const { action } = event;
  const ledger = realPath(fablePath(context.project, LEDGER_FILE));
  const edited = action.kind === "edit" ? action.files.find(({ path }) => realPath(path) === ledger) : undefined;
  if (edited || (action.kind === "shell" && commandWrote(ledger, action.text, event, context)))
    (await import("./ledger-record.ts")).recordTouch(context, edited?.earlierText);
}

export default { PostToolUse: afterTool, PostToolUseFailure: afterTool } satisfies Handlers;
