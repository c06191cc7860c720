import type { Rule } from "../project/rule.ts";

export const guardRules: readonly Rule[] = [];
