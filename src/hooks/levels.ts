import type { EventName } from "../clients/event.ts";
import type { Config } from "../project/config/config.ts";
import { levelOf, type Rule } from "../project/rule.ts";
import type { RuleVerdict, Verdict } from "../project/verdict.ts";

export function isOn(rule: Rule, config: Config): boolean {
  return (
    levelOf(rule, undefined, config) !== "off" ||
    (rule.parts ?? []).some(({ id }) => levelOf(rule, id, config) !== "off")
  );
}

/** A verdict as config wants it: dropped, softened to a message, or as it is. */
export function atLevel(verdict: Verdict, rule: Rule, event: EventName, config: Config): RuleVerdict[] {
  const level = levelOf(rule, verdict.part, config);
  const spoken = { ...verdict, rule: verdict.part ?? rule.id };
  if (level === "off") return [];
  if (level === "block" || verdict.kind === "advise" || verdict.kind === "notify") return [spoken];
  const toUser: RuleVerdict = {
    ...spoken,
    kind: "notify",
    message: `Warning only, nothing was stopped. ${verdict.message}`,
  };
  return event === "PreToolUse" ? [toUser, { ...toUser, kind: "advise" }] : [toUser];
}
