import type { HookEvent } from "../clients/event.ts";
import type { Finding, Handlers, RuleContext } from "../project/rule.ts";
import { examine } from "./examine.ts";

async function judge(event: HookEvent<"PreToolUse" | "PreSkillShellCommand">, context: RuleContext): Promise<Finding> {
  const { action, agentId } = event;
  if (action.kind !== "shell" && action.kind !== "other") return undefined;
  const asAgent = { ...context, agentId };
  const examination =
    action.kind === "shell"
      ? await examine(action.text, action.dialect, asAgent)
      : await (await import("./mcp-calls.ts")).examineToolCall(action, asAgent);
  const { objections, touched, toKeep, made } = examination;
  if (objections.length === 0 && !touched?.length && !toKeep?.length && made?.isEmpty !== false) return undefined;
  const text = action.kind === "shell" ? action.text : `${action.tool} ${JSON.stringify(action.arguments)}`;
  return (await import("./verdicts.ts")).verdictsOn(text, examination, event, context);
}

export default { PreToolUse: judge, PreSkillShellCommand: judge } satisfies Handlers;
