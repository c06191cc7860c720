// The cheap conditions of the guard's rules. The quick path asks them too, so they use no regular expression.
import type { HookEvent } from "../clients/event.ts";

const OWN_READ_ONLY_AGENTS = ["explorer", "planner", "critic", "verifier", "judge", "oracle", "warden"];

/** A plugin's agents carry its name and a colon in front. */
export function isReadOnlyAgent(agentType: string | undefined, configured: readonly string[]): boolean {
  if (!agentType) return false;
  const name = agentType.slice(agentType.lastIndexOf(":") + 1);
  return (
    OWN_READ_ONLY_AGENTS.some((own) => name === `fable-${own}`) ||
    configured.includes(name) ||
    configured.includes(agentType)
  );
}

export function mayCarryAllowCode(event: HookEvent): boolean {
  const text = "prompt" in event ? event.prompt : "action" in event && "text" in event.action ? event.action.text : "";
  return text
    .toLowerCase()
    .split("fable")
    .slice(1)
    .some((rest) => rest.trimStart().startsWith("allow"));
}
