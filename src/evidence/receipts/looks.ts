import type { HookEvent } from "../../claude/events.ts";
import { readShellResult } from "../../claude/shell-result.ts";
import { shellCall } from "../../claude/tools.ts";
import type { RuleContext } from "../../project/rule.ts";
import { onlyLooks, plainCalls } from "../../shell/plain.ts";
import { lineKey } from "../checks/keys.ts";
import { commandLines, mayBeDeclared, recordEnding } from "./commands.ts";

/** Records a line that only looked around, as `record.ts` would but without a parser. False for any other line. */
export function recordLook(event: HookEvent, context: RuleContext): boolean {
  if (event.name !== "PostToolUse") return false;
  const line = shellCall(event);
  const calls = line?.dialect === "bash" ? plainCalls(line.text) : undefined;
  if (!line || !calls?.every((call) => onlyLooks(call) && !mayBeDeclared(call.program, context.config))) return false;
  const result = readShellResult(event);
  if (result.changedFiles.length > 0) return false;
  recordEnding(line.text, calls, result, context.project);
  const record = { key: lineKey(line.text), agent: event.agentId, cwd: context.project.cwd, wrote: [], opaque: false };
  context.journal.append(commandLines, record);
  return true;
}
