import { subjectsOf } from "../clients/action.ts";
import type { Config } from "../project/config/config.ts";
import { levelOf, type Rule } from "../project/rule.ts";
import { mayBeSettings } from "./settings-names.ts";

/** A plugin's agents carry its name and a colon in front. */
function isReadOnlyAgent(agentType: string | undefined, config: Config): boolean {
  if (!agentType) return false;
  const { memory } = config;
  const name = agentType.slice(agentType.lastIndexOf(":") + 1);
  const isOurs = /^fable-(explorer|planner|critic|verifier|judge|oracle|warden)$/.test(name);
  return isOurs || memory.readOnlyAgents.includes(name) || memory.readOnlyAgents.includes(agentType);
}

export const guardRules: readonly Rule[] = [
  {
    id: "guard",
    summary: "Judges each shell command by what it would destroy. Its level is the default for its parts.",
    on: { PreToolUse: ["shell"], PreSkillShellCommand: true },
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
    load: () => import("./rule.ts"),
  },
  {
    id: "guard-settings",
    summary: "Asks the user before a command or an edit changes fable's own config or hook entries.",
    on: { PreToolUse: ["edit"] },
    when: (event, { config }) =>
      event.name === "PreToolUse" &&
      subjectsOf(event.action).some(mayBeSettings) &&
      levelOf({ id: "guard" }, "guard-settings", config) !== "off",
    load: () => import("./settings-edits.ts"),
  },
  {
    id: "guard-allow",
    summary: "Accepts `fable allow CODE` from the user's prompt, and from nowhere else.",
    on: { UserPromptSubmit: true, PreToolUse: ["shell", "message"] },
    when: (event) =>
      /fable\s+allow/i.test(
        "prompt" in event ? event.prompt : "action" in event && "text" in event.action ? event.action.text : "",
      ),
    load: () => import("./decisions.ts"),
  },
  {
    id: "read-only-agent",
    summary: "Denies edits by the agents that only explore, plan or review. A temporary folder stays open to them.",
    on: { PreToolUse: ["edit", "shell"] },
    when: ({ agentType }, { config }) => isReadOnlyAgent(agentType, config),
    load: () => import("./read-only-agent.ts"),
  },
];
