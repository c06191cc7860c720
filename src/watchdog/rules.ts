import type { Rule } from "../project/rule.ts";
import { hasHeartbeats } from "./folders.ts";

export const watchdogRules: readonly Rule[] = [
  {
    id: "watchdog",
    summary: "After a shell call, tells the agent once of each job in its session whose heartbeats have stopped.",
    on: { PostToolUse: ["shell"], PostToolUseFailure: ["shell"] },
    when: (event) => hasHeartbeats(event.sessionId),
    load: () => import("./stalls.ts"),
  },
];
