import { evidenceRules } from "../evidence/rules.ts";
import { gateRules } from "../gate/rules.ts";
import { guardRules } from "../guard/rules.ts";
import { memoryRules } from "../memory/rules.ts";
import type { Rule } from "../project/rule.ts";
import { roundsRules } from "../rounds/rules.ts";
import { watchdogRules } from "../watchdog/rules.ts";

/** Rules run in this order, so those that record come before those that read the record. */
export const RULES: readonly Rule[] = [
  ...evidenceRules,
  ...guardRules,
  ...gateRules,
  ...memoryRules,
  ...roundsRules,
  ...watchdogRules,
];
