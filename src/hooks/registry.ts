import { gateRules } from "../gate/rules.ts";
import { guardRules } from "../guard/rules.ts";
import { memoryRules } from "../memory/rules.ts";
import type { Rule } from "../project/rule.ts";
import { roundsRules } from "../rounds/rules.ts";
import { snapshotRules } from "../snapshots/rules.ts";
import { watchdogRules } from "../watchdog/rules.ts";

/** Rules run in this order, so those that record come before those that read the record. */
export const RULES: readonly Rule[] = [
  ...snapshotRules,
  ...guardRules,
  ...gateRules,
  {
    id: "plugin-doctrine",
    summary: "Under the plugin, gives each conversation the doctrine, unless an install already supplies it.",
    on: { SessionStart: true },
    when: ({ plugin }) => plugin !== undefined,
    load: () => import("./plugin-doctrine.ts"),
  },
  ...memoryRules,
  ...roundsRules,
  ...watchdogRules,
];
