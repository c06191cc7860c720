import { subjectsOf } from "../clients/action.ts";
import { levelOf, type Rule } from "../project/rule.ts";
import { firedVerdicts } from "../project/state/streams.ts";
import { turns } from "../snapshots/turns.ts";
import { realPath } from "../system/paths.ts";
import { instructionsIn, isReadOnlyAgent, mayBeSettings, mayCarryAllowCode } from "./quick.ts";

export const guardRules: readonly Rule[] = [
  {
    id: "guard",
    summary:
      "Judges each shell command, and SQL or commands for an MCP tool, by what it would destroy. Its level is the default for its parts.",
    on: { PreToolUse: ["shell", "other"], PreSkillShellCommand: true },
    when: (event) => !("action" in event) || event.action.kind !== "other" || instructionsIn(event.action).length > 0,
    parts: [
      {
        id: "guard-catastrophe",
        summary:
          "Denies wiping a drive, a home, credentials, a system tree, `.git`, the project or a device, and fork bombs.",
      },
      {
        id: "guard-loss",
        summary: "Denies losing uncommitted work, stashes, unmerged branches, and files that nothing can bring back.",
      },
      {
        id: "guard-history",
        summary: "Denies force, mirror and deleting pushes, reflog expiry and history filtering.",
      },
      { id: "guard-machine", summary: "Denies shutting the machine down and changing permissions on system trees." },
      { id: "guard-database", summary: "Denies dropping or emptying databases, and migration resets." },
      { id: "guard-infrastructure", summary: "Denies destroying cloud resources, clusters and volumes." },
      { id: "guard-download", summary: "Denies running a download that nobody has read." },
      { id: "guard-custom", summary: "Denies the commands listed under `guard.deny` in config." },
      {
        id: "guard-unreadable",
        summary: "Denies a command that is past the guard's limits of size, nesting or expansion.",
      },
    ],
    load: () => import("./examine.ts"),
  },
  {
    id: "guard-settings",
    summary: "Asks the user before a command or an edit changes fable's own config or hook entries.",
    on: { PreToolUse: ["edit"] },
    when: (event, { config }) =>
      event.name === "PreToolUse" &&
      subjectsOf(event.action).some((path) => mayBeSettings(path) || mayBeSettings(realPath(path))) &&
      levelOf({ id: "guard" }, "guard-settings", config) !== "off",
    load: () => import("./own-files.ts"),
  },
  {
    id: "guard-hooks",
    summary: "Keeps a change of settings that would switch fable off out of the running session, and tells you.",
    on: { SessionStart: true, ConfigChange: true, Stop: true },
    when: (event, { journal }) =>
      event.name === "SessionStart"
        ? event.source !== "compact"
        : event.name !== "Stop" || journal.recentWith(firedVerdicts, '"event":"ConfigChange"').length > 0,
    load: () => import("./hooks-off.ts"),
  },
  {
    id: "guard-allow",
    summary: "Accepts `fable allow CODE` from the user's prompt, and from nowhere else.",
    on: { UserPromptSubmit: true, PreToolUse: ["shell", "message"] },
    when: mayCarryAllowCode,
    load: () => import("./decisions.ts"),
  },
  {
    id: "outside-edits",
    summary: "Records which files changed between two turns, so that the guard can tell your edits from the agent's.",
    onlyRecords: true,
    on: { UserPromptSubmit: true },
    when: (_event, { journal }) => journal.ownLatest(turns)?.snapshot !== undefined,
    load: () => import("./outside-edits.ts"),
  },
  {
    id: "read-only-agent",
    summary: "Denies edits by the agents that only explore, plan or review. A temporary folder stays open to them.",
    on: { PreToolUse: ["edit", "shell"] },
    when: ({ agentType }, { config }) => isReadOnlyAgent(agentType, config.memory.readOnlyAgents),
    load: () => import("./read-only-agent.ts"),
  },
];
