import type { Rule } from "../project/rule.ts";

export const watchdogRules: readonly Rule[] = [];
