import type { HookEvent } from "../clients/event.ts";
import type { Finding, Handlers, RuleContext } from "../project/rule.ts";
import { examine } from "./examine.ts";

async function judge(event: HookEvent<"PreToolUse" | "PreSkillShellCommand">, context: RuleContext): Promise<Finding> {
  const call = event.action;
  if (call.kind !== "shell") return undefined;
  const examination = await examine(call.text, call.dialect, context);
  if (examination.objections.length === 0 && examination.touched.length === 0) return undefined;
  return (await import("./verdicts.ts")).verdictsOn(call.text, examination, event, context);
}

export default { PreToolUse: judge, PreSkillShellCommand: judge } satisfies Handlers;
