import { gateRules } from "../gate/rules.ts";
import { guardRules } from "../guard/rules.ts";
import { memoryRules } from "../memory/rules.ts";
import type { Config } from "../project/config/config.ts";
import { type Rule, withheldLevel } from "../project/rule.ts";
import { roundsRules } from "../rounds/rules.ts";
import { snapshotRules } from "../snapshots/rules.ts";
import { undoRules } from "../undo/rules.ts";
import { watchdogRules } from "../watchdog/rules.ts";

/** Rules run in this order, so those that record come before those that read the record. */
export const RULES: readonly Rule[] = [
  ...snapshotRules,
  ...guardRules,
  ...gateRules,
  ...undoRules,
  {
    id: "plugin-doctrine",
    summary: "Under the plugin or a project install, gives each conversation the doctrine, unless a file supplies it.",
    on: { SessionStart: true, SubagentStart: true },
    load: () => import("./plugin-doctrine.ts"),
  },
  {
    id: "config-notice",
    summary: "Tells you once a session that fable or a rule is off, and once of what a project may not set untrusted.",
    on: { SessionStart: true, UserPromptSubmit: true },
    when: (_event, { config }) => config.off.size > 0 || waitingForTrust(config).length > 0,
    load: () => import("./config-notice.ts"),
  },
  ...memoryRules,
  ...roundsRules,
  ...watchdogRules,
];

/** Every id that config and `fable off` take. */
export function ruleIds(): string[] {
  return RULES.flatMap((rule) => [rule, ...(rule.parts ?? [])]).map(({ id }) => id);
}

/** The project's keys and variables that have no effect until the user trusts it. */
export function waitingForTrust(config: Config): string[] {
  const levels = RULES.flatMap((rule) =>
    [rule, ...(rule.parts ?? [])].flatMap(({ id }) => withheldLevel(rule.id, id, config) ?? []),
  );
  return [...config.withheld, ...new Set(levels.map((id) => `rules.${id}`))];
}
