import type { HookEvent } from "../clients/event.ts";
import type { Rule } from "../project/rule.ts";
import { mayWriteMemory } from "./guards/scope.ts";

function onMainThread({ agentId }: HookEvent): boolean {
  return agentId === undefined;
}

export const memoryRules: readonly Rule[] = [
  {
    id: "compaction",
    summary: "Keeps the user's requests, and restores them after compaction with the changed files and the checks.",
    on: { UserPromptSubmit: true, PreCompact: true, SessionStart: true },
    load: () => import("./compaction/rule.ts"),
  },
  {
    id: "memory",
    summary: "Starts a session with the checkpoint, any handoff note, the index and the latest journal entries.",
    on: { SessionStart: true },
    when: onMainThread,
    load: () => import("./session-start.ts"),
  },
  {
    id: "hints",
    summary: "Adds a line to a prompt that calls for it, each at most once a session.",
    on: { UserPromptSubmit: true },
    parts: [
      { id: "hint-deepthink", summary: "Suggests `fable-deepthink` for a hidden cause or a design choice." },
      { id: "hint-sources", summary: "Suggests current sources for library versions, APIs and admin consoles." },
    ],
    load: () => import("./hints.ts"),
  },
  {
    id: "memory-guard",
    summary:
      "Checks what is added to MEMORY.md, a client's instruction files and memory folders, and `.fable/`. Pruning passes.",
    on: { PreToolUse: ["edit", "shell"] },
    parts: [
      { id: "memory-privacy", summary: "Denies a credential or a private pattern." },
      { id: "memory-budget", summary: "Denies growth of a MEMORY.md past `memory.maxBytes`." },
      { id: "memory-transcript", summary: "Denies a transcript pasted into a MEMORY.md." },
      { id: "memory-long-line", summary: "Points out a new line of 400 bytes or more in a MEMORY.md." },
    ],
    when: (event, { project }) => event.name === "PreToolUse" && mayWriteMemory(event, project),
    load: () => import("./guards/memory-guard.ts"),
  },
  {
    id: "memory-commit",
    summary: "With `memory.commit`, commits the changed memory files when a session ends.",
    on: { SessionEnd: true },
    when: (_event, { project, config }) => config.memory.commit && project.fableDirectory !== undefined,
    load: () => import("./commit.ts"),
  },
];
