import type { Rule } from "../project/rule.ts";

export const memoryRules: readonly Rule[] = [];
