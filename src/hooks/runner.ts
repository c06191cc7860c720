import type { HookEvent } from "../claude/events.ts";
import { readPayload } from "../claude/payload.ts";
import { loadConfig, openConfig } from "../project/config.ts";
import { sessionJournal } from "../project/journal.ts";
import { findProject } from "../project/project.ts";
import type { Finding, Rule, RuleContext } from "../project/rule.ts";
import { notify, type Spoken } from "../project/verdict.ts";
import { readStandardInputText } from "../system/stdin.ts";
import { isDoubled, recordCall, recordFinish } from "./doubled.ts";
import { atLevel, isOn } from "./levels.ts";
import { RULES } from "./registry.ts";

type AnyHandler = (event: HookEvent, context: RuleContext) => Finding | Promise<Finding>;

/** A fault of ours lets the action through, and `fable doctor` shows it. */
async function recordFault(source: string, error: unknown): Promise<void> {
  (await import("../project/incidents.ts")).recordError(source, error);
}

function wants(rule: Rule, event: HookEvent): boolean {
  const trigger = rule.on[event.name];
  return trigger === true || (trigger !== undefined && "toolName" in event && trigger.includes(event.toolName));
}

/** Whether a rule's handlers have work to do. */
function isDue(rule: Rule, event: HookEvent, context: RuleContext): boolean {
  if (!wants(rule, event) || !isOn(rule, context.config)) return false;
  return rule.when?.(event, context) !== false && rule.note?.(event, context) !== true;
}

async function consult(rule: Rule, event: HookEvent, context: RuleContext): Promise<Spoken[]> {
  const handler = (await rule.load?.())?.default[event.name] as AnyHandler | undefined;
  const verdicts = [(await handler?.(event, context)) ?? []].flat();
  return verdicts.flatMap((verdict) => atLevel(verdict, rule, event.name, context.config));
}

function configWarning(event: HookEvent, { config, journal }: RuleContext): Spoken[] {
  if (config.problems.length === 0 || event.name === "PreCompact" || event.name === "SessionEnd") return [];
  const message = config.problems.filter((problem) => journal.firstTime(problem)).join("\n");
  return message ? [{ ...notify(message), rule: "config" }] : [];
}

/** A block that cannot be bounded could trap the user, so a fault here drops it. */
async function bounded(
  event: HookEvent<"Stop" | "SubagentStop">,
  verdicts: Spoken[],
  context: RuleContext,
): Promise<Spoken[]> {
  try {
    return await (await import("../gate/stop-bounds.ts")).boundStop(event, verdicts, context);
  } catch (error) {
    await recordFault("stop-bounds", error);
    return verdicts.filter(({ kind }) => kind !== "block");
  }
}

/** What the rules say of one event, each inside its own error boundary. */
export async function judgeEvent(event: HookEvent, context: RuleContext, rules = RULES): Promise<Spoken[]> {
  const said: Spoken[] = [];
  let consulted = false;
  for (const rule of rules) {
    try {
      if (!isDue(rule, event, context)) continue;
      // Asked no sooner, because most calls never get this far.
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
  if (consulted) recordFinish(context);
  return final;
}

async function answer(payload: string): Promise<string> {
  const event = readPayload(payload);
  if (!event) return "";
  const project = findProject(event.cwd);
  const config = await ("toolName" in event ? openConfig(project) : loadConfig(project));
  const context = { project, config, journal: sessionJournal(event.sessionId) };
  recordCall(event, payload, context);
  const verdicts = await judgeEvent(event, context);
  return verdicts.length > 0 ? (await import("./speak.ts")).speak(event, verdicts, context.journal) : "";
}

/** `fable hook`: one payload in, at most one reply out, and always exit 0. */
export async function runHook(): Promise<void> {
  try {
    const reply = await answer(readStandardInputText());
    if (reply) await Bun.write(Bun.stdout, `${reply}\n`);
  } catch (error) {
    await recordFault("runner", error);
  }
}
