import type { EventName } from "../clients/event.ts";
import { RULES } from "./registry.ts";

/** One entry of the client's hook settings. */
export interface Registration {
  readonly event: EventName;
  /** Exact tool names joined by `|`. Absent where every call is wanted. */
  readonly matcher?: string;
  readonly timeoutSeconds: number;
}

/** Far above what a hook needs: when one times out, the client lets the action through. */
const TIMEOUT_SECONDS: Readonly<Record<EventName, number>> = {
  SessionStart: 30,
  UserPromptSubmit: 20,
  PreToolUse: 20,
  PreSkillShellCommand: 20,
  PostToolUse: 20,
  PostToolUseFailure: 20,
  PostModelSwitch: 10,
  SubagentStart: 20,
  SubagentStop: 30,
  Stop: 30,
  PreCompact: 30,
  SessionEnd: 60,
};

/** The narrowest set of entries that reaches every rule. Rules that are off count too: config can change at any time. */
export function hookRegistrations(): Registration[] {
  return (Object.keys(TIMEOUT_SECONDS) as EventName[]).flatMap((event): Registration[] => {
    const wanted = RULES.flatMap<true | string>((rule) => rule.on[event] ?? []);
    if (wanted.length === 0) return [];
    const timeoutSeconds = TIMEOUT_SECONDS[event];
    return [
      wanted.includes(true)
        ? { event, timeoutSeconds }
        : { event, matcher: [...new Set(wanted)].join("|"), timeoutSeconds },
    ];
  });
}
