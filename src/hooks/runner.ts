import type { HookEvent } from "../claude/events.ts";
import { readPayload } from "../claude/payload.ts";
import { loadConfig } from "../project/config.ts";
import { sessionJournal } from "../project/journal.ts";
import { findProject } from "../project/project.ts";
import type { Finding, Rule, RuleContext } from "../project/rule.ts";
import { notify, type Spoken } from "../project/verdict.ts";
import { readStandardInput } from "../system/stdin.ts";
import { isDoubled, recordFinish } from "./doubled.ts";
import { atLevel, isOn } from "./levels.ts";
import { RULES } from "./registry.ts";

type AnyHandler = (event: HookEvent, context: RuleContext) => Finding | Promise<Finding>;

/** The error boundary: a fault of ours lets the action through, and `fable doctor` shows it. */
async function contained<T>(source: string, fallback: T, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    (await import("../project/incidents.ts")).recordError(source, error);
    return fallback;
  }
}

function wants(rule: Rule, event: HookEvent): boolean {
  const trigger = rule.on[event.name];
  return trigger === true || (trigger !== undefined && "toolName" in event && trigger.includes(event.toolName));
}

async function consult(rule: Rule, event: HookEvent, context: RuleContext): Promise<Spoken[]> {
  if (!isOn(rule, context.config) || rule.when?.(event, context) === false) return [];
  const handler = (await rule.load()).default[event.name] as AnyHandler | undefined;
  const verdicts = [(await handler?.(event, context)) ?? []].flat();
  return verdicts.flatMap((verdict) => atLevel(verdict, rule, event.name, context.config));
}

function configWarning(event: HookEvent, { config, journal }: RuleContext): Spoken[] {
  const shown = event.name !== "PreCompact" && event.name !== "SessionEnd";
  const message = config.problems.join("\n");
  return message && shown && journal.firstTime(message) ? [{ ...notify(message), rule: "config" }] : [];
}

/** What the rules say of one event, each inside its own error boundary. */
export async function judgeEvent(event: HookEvent, context: RuleContext, rules = RULES): Promise<Spoken[]> {
  const verdicts = configWarning(event, context);
  for (const rule of rules) {
    if (wants(rule, event)) verdicts.push(...(await contained(rule.id, [], () => consult(rule, event, context))));
  }
  if ((event.name !== "Stop" && event.name !== "SubagentStop") || !verdicts.some(({ kind }) => kind === "block")) {
    return verdicts;
  }
  // A block that cannot be bounded could trap the user, so a fault here drops it.
  const unblocked = verdicts.filter(({ kind }) => kind !== "block");
  return contained("stop-bounds", unblocked, async () =>
    (await import("../gate/stop-bounds.ts")).boundStop(event, verdicts, context),
  );
}

async function answer(payload: string): Promise<string> {
  const event = readPayload(payload);
  if (!event) return "";
  const project = findProject(event.cwd);
  const context = { project, config: await loadConfig(project), journal: sessionJournal(event.sessionId) };
  if (isDoubled(event, payload, context)) return "";
  const verdicts = await judgeEvent(event, context);
  const reply = verdicts.length > 0 ? (await import("./speak.ts")).speak(event, verdicts, context.journal) : "";
  recordFinish(context);
  return reply;
}

/** `fable hook`: one payload in, at most one reply out, and always exit 0. */
export async function runHook(): Promise<void> {
  await contained("runner", undefined, async () => {
    const reply = await answer((await readStandardInput()).toString());
    if (reply) await Bun.write(Bun.stdout, `${reply}\n`);
  });
}
