import type { Rule } from "../project/rule.ts";

export const snapshotRules: readonly Rule[] = [
  {
    id: "turn-snapshot",
    summary: "Takes a snapshot when a prompt arrives, for the done gate and `fable undo`.",
    onlyRecords: true,
    on: { UserPromptSubmit: true },
    load: () => import("./turn-start.ts"),
  },
  {
    id: "edit-record",
    summary: "Records which files each agent's edit tools write.",
    onlyRecords: true,
    on: { PostToolUse: ["edit"] },
    load: () => import("./edits.ts"),
  },
  {
    id: "housekeeping",
    summary: "Prunes old journals and snapshots when a session starts or ends.",
    onlyRecords: true,
    on: { SessionStart: true, SessionEnd: true },
    when: (event) => event.name !== "SessionStart" || event.source === "startup",
    load: () => import("./housekeeping.ts"),
  },
];
