import { mayPublish } from "../checks/quick.ts";
import { commandLines } from "../checks/receipts/commands.ts";
import type { Rule } from "../project/rule.ts";

export const gateRules: readonly Rule[] = [
  {
    id: "receipts",
    summary: "Records the outcome of each check that an agent runs, and what its other commands may have written.",
    onlyRecords: true,
    on: { PostToolUse: ["shell"], PostToolUseFailure: ["shell"], UserPromptSubmit: true },
    when: (event) => event.name !== "UserPromptSubmit" || event.endedTasks.length > 0,
    load: () => import("../checks/receipts/record.ts"),
  },
  {
    id: "mcp-record",
    summary: "Records the calls of MCP tools that edit files or try the program, such as a browser's.",
    onlyRecords: true,
    on: { PostToolUse: ["other"] },
    load: () => import("./mcp-tools.ts"),
  },
  {
    id: "loop-alarm",
    summary: "Advises an agent that repeats one failure, or whose commands keep failing to start. It never blocks.",
    on: { PostToolUse: ["shell"], PostToolUseFailure: ["shell"] },
    level: "warn",
    when: (event, { journal }) =>
      event.name === "PostToolUseFailure" || journal.ownLatest(commandLines)?.failure !== undefined,
    load: () => import("./loop-alarm.ts"),
  },
  {
    id: "push-gate",
    summary:
      "Denies `git push` and `gh pr create` once, when a check that passed earlier in the session fails on this very code.",
    on: { PreToolUse: ["shell"] },
    when: (event) => event.name === "PreToolUse" && event.action.kind === "shell" && mayPublish(event.action.text),
    load: () => import("./push-gate.ts"),
  },
  {
    id: "done-gate",
    summary:
      "Sends a turn back if it changed program logic and tried nothing, left its own failure unmentioned, or claims what its checks refute.",
    on: { Stop: true, SubagentStop: true },
    // The compaction summariser stops like a subagent, with an empty type.
    when: (event) => event.name === "Stop" || (event.agentId !== undefined && event.agentType !== ""),
    load: () => import("./done-gate.ts"),
  },
  {
    id: "weakened-tests",
    summary: "Sends a turn back if a failing test passes because it was weakened, and tells you of other weakening.",
    on: { Stop: true },
    load: () => import("./weakened-tests.ts"),
  },
  {
    id: "self-review",
    summary: "Asks for one pass of self-critique before a turn that changed code ends. Set it to `block` to use it.",
    on: { Stop: true },
    level: "off",
    when: (event) => event.name === "Stop" && !event.wasSentBack,
    load: () => import("./self-review.ts"),
  },
];
