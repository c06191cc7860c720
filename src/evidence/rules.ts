import type { Rule } from "../project/rule.ts";

export const evidenceRules: readonly Rule[] = [];
