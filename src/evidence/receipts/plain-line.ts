import type { HookEvent } from "../../claude/events.ts";
import { readShellResult } from "../../claude/shell-result.ts";
import { shellCall } from "../../claude/tools.ts";
import type { RuleContext } from "../../project/rule.ts";
import { onlyLooks, type PlainCall, plainCalls } from "../../shell/plain.ts";
import { lineKey } from "../checks/keys.ts";
import { commandLines, mayBeDeclared, recordEnding } from "./commands.ts";

function leavesCodeAlone(call: PlainCall): boolean {
  const keepsHistory =
    call.program === "git" && /^(?:add|commit|branch|tag|remote|fetch|push)$/.test(call.args[0]?.text ?? "");
  return keepsHistory || call.program === "mkdir" || onlyLooks(call);
}

/** Records a plain line that neither checked nor changed code, as `record.ts` would with a parser. False for any other. */
export function recordPlainLine(event: HookEvent, context: RuleContext): boolean {
  if (event.name !== "PostToolUse") return false;
  const line = shellCall(event);
  const calls = line?.dialect === "bash" ? plainCalls(line.text) : undefined;
  if (!line || !calls?.every((call) => leavesCodeAlone(call) && !mayBeDeclared(call.program, context.config)))
    return false;
  const result = readShellResult(event);
  if (result.changedFiles.length > 0) return false;
  recordEnding(line.text, calls, result, context.project);
  const record = { key: lineKey(line.text), agent: event.agentId, cwd: context.project.cwd, wrote: [], opaque: false };
  context.journal.append(commandLines, record);
  return true;
}
