import { commandLines } from "../../checks/receipts/commands.ts";
import { editedPath, shellCall } from "../../clients/claude/tools.ts";
import type { HookEvent } from "../../clients/event.ts";
import { fablePath } from "../../project/fable-files.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { realPath } from "../../system/paths.ts";
import { asShape, text } from "../../system/shape.ts";
import { LEDGER_FILE } from "../activation.ts";

type ToolEnd = HookEvent<"PostToolUse" | "PostToolUseFailure">;

const LEDGER_COMMAND = /\bfable(?:\.exe)?["']?\s+(?:card\s+(?:add|done|defer)|pause|resume)\b/;
const LEDGER_NAME = /LEDGER\.md/i;

function wroteLedger(event: ToolEnd, { project, journal }: RuleContext): boolean {
  const command = shellCall(event)?.text;
  if (command && LEDGER_COMMAND.test(command)) return true;
  const subject = command ?? editedPath(event) ?? "";
  if (!LEDGER_NAME.test(subject)) return false;
  const ledger = realPath(fablePath(project, LEDGER_FILE));
  if (command === undefined) return realPath(subject) === ledger;
  const line = journal.last(commandLines, ({ agent }) => agent === event.agentId);
  return line === undefined || line.opaque || line.wrote.includes(ledger);
}

async function afterTool(event: ToolEnd, context: RuleContext): Promise<undefined> {
  if (!wroteLedger(event, context)) return undefined;
  const replaced = "response" in event ? asShape(text, event.response.originalFile) : undefined;
  (await import("./ledger-watch.ts")).recordTouch(context, replaced);
  return undefined;
}

export default { PostToolUse: afterTool, PostToolUseFailure: afterTool } satisfies Handlers;
