import type { Rule } from "../project/rule.ts";

export const gateRules: readonly Rule[] = [];
