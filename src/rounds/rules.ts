import type { Rule } from "../project/rule.ts";

export const roundsRules: readonly Rule[] = [];
