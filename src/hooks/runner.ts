import type { EventName, HookEvent } from "../clients/event.ts";
import { type Config, loadConfig, openConfig } from "../project/config/config.ts";
import { type Finding, levelOf, type Place, type Rule, type RuleContext } from "../project/rule.ts";
import { notify, type RuleVerdict, type Verdict } from "../project/verdict.ts";
import { turnStates } from "../snapshots/turns.ts";
import { isDoubled, recordFinish } from "./doubled.ts";
import { recordFault } from "./faults.ts";
import { RULES } from "./registry.ts";

type AnyHandler = (event: HookEvent, context: RuleContext) => Finding | Promise<Finding>;

function wants(rule: Rule, event: HookEvent): boolean {
  const trigger = rule.on[event.name];
  return trigger === true || (trigger !== undefined && "action" in event && trigger.includes(event.action.kind));
}

function isOn(rule: Rule, config: Config): boolean {
  return (
    levelOf(rule, undefined, config) !== "off" ||
    (rule.parts ?? []).some(({ id }) => levelOf(rule, id, config) !== "off")
  );
}

/** A verdict as config wants it: dropped, softened to a message, or as it is. */
function atLevel(verdict: Verdict, rule: Rule, event: EventName, config: Config): RuleVerdict[] {
  const level = levelOf(rule, verdict.part, config);
  const named = { ...verdict, rule: verdict.part ?? rule.id };
  if (level === "off") return [];
  if (level === "block" || verdict.kind === "advise" || verdict.kind === "notify") return [named];
  const toUser: RuleVerdict = {
    ...named,
    kind: "notify",
    message: `Warning only, nothing was stopped. ${verdict.message}`,
  };
  return event === "PreToolUse" ? [toUser, { ...toUser, kind: "advise" }] : [toUser];
}

/** Whether a rule's handlers have work to do. */
function isDue(rule: Rule, event: HookEvent, context: RuleContext): boolean {
  return wants(rule, event) && isOn(rule, context.config) && rule.when?.(event, context) !== false;
}

async function consult(rule: Rule, event: HookEvent, context: RuleContext): Promise<RuleVerdict[]> {
  const handler = (await rule.load()).default[event.name] as AnyHandler | undefined;
  const verdicts = [(await handler?.(event, context)) ?? []].flat();
  return verdicts.flatMap((verdict) => atLevel(verdict, rule, event.name, context.config));
}

function configWarning(event: HookEvent, { config, journal }: RuleContext): RuleVerdict[] {
  if (config.problems.length === 0 || event.name === "PreCompact" || event.name === "SessionEnd") return [];
  const message = config.problems.filter((problem) => journal.firstTime(problem)).join("\n");
  return message ? [{ ...notify(message), rule: "config" }] : [];
}

/** A block that cannot be bounded could trap the user, so a fault here drops it. */
async function bounded(
  event: HookEvent<"Stop" | "SubagentStop">,
  verdicts: RuleVerdict[],
  context: RuleContext,
): Promise<RuleVerdict[]> {
  try {
    return await (await import("./stop-bounds.ts")).boundStop(event, verdicts, context);
  } catch (error) {
    await recordFault("stop-bounds", error);
    return verdicts.filter(({ kind }) => kind !== "block");
  }
}

/** What the rules say of one event, each inside its own error boundary. */
export async function judgeEvent(event: HookEvent, context: RuleContext, rules = RULES): Promise<RuleVerdict[]> {
  const said: RuleVerdict[] = [];
  let consulted = false;
  for (const rule of rules) {
    try {
      if (!isDue(rule, event, context)) continue;
      // Asked no sooner, because a call that no rule wants has no need of it.
      if (!consulted && isDoubled(event, context)) return [];
      consulted = true;
      said.push(...(await consult(rule, event, context)));
    } catch (error) {
      await recordFault(rule.id, error);
    }
  }
  const verdicts = [...configWarning(event, context), ...said];
  const holdsTurn =
    (event.name === "Stop" || event.name === "SubagentStop") && said.some(({ kind }) => kind === "block");
  const final = holdsTurn ? await bounded(event, verdicts, context) : verdicts;
  if (event.name === "Stop")
    context.journal.append(turnStates, { state: final.some(({ kind }) => kind === "block") ? "sent back" : "ended" });
  if (consulted) recordFinish(context);
  return final;
}

/** The merged reply of all rules to an event, or nothing. */
export async function replyTo(event: HookEvent, { project, journal }: Place): Promise<string> {
  const config = await ("action" in event ? openConfig(project) : loadConfig(project));
  const verdicts = await judgeEvent(event, { project, config, journal });
  return verdicts.length > 0 ? (await import("./reply.ts")).logAndReply(event, verdicts, journal) : "";
}
