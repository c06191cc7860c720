import type { ActionKind } from "../clients/action.ts";
import type { Client } from "../clients/client.ts";
import type { EventName } from "../clients/event.ts";
import { DEFAULT_CLIENT } from "../clients/index.ts";
import type { Registration } from "../clients/setup.ts";
import { RULES } from "./registry.ts";

/** Far above what a hook needs: when one times out, the client lets the action through. */
const TIMEOUT_SECONDS: Readonly<Record<EventName, number>> = {
  SessionStart: 30,
  UserPromptSubmit: 20,
  PreToolUse: 20,
  PreSkillShellCommand: 20,
  PostToolUse: 20,
  PostToolUseFailure: 20,
  PostModelSwitch: 10,
  ConfigChange: 10,
  SubagentStart: 20,
  SubagentStop: 30,
  Stop: 30,
  PreCompact: 30,
  SessionEnd: 60,
};

/** The narrowest set of entries that reaches every rule. Rules that are off count too: config can change at any time. */
export function hookRegistrations(client: Client = DEFAULT_CLIENT): Registration[] {
  return (Object.keys(TIMEOUT_SECONDS) as EventName[]).flatMap((event): Registration[] => {
    const wanted = RULES.flatMap<true | ActionKind>((rule) => rule.on[event] ?? []);
    if (wanted.length === 0) return [];
    const timeoutSeconds = TIMEOUT_SECONDS[event];
    if (wanted.includes(true) || !client.matchers) return [{ event, timeoutSeconds }];
    const kinds = [...new Set(wanted.filter((kind) => kind !== true))];
    return client.matchers(event, kinds).map((matcher) => ({ event, matcher, timeoutSeconds }));
  });
}
