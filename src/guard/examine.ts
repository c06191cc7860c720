import type { HookEvent } from "../clients/event.ts";
import type { Step } from "../programs/effect.ts";
import { effectsOf } from "../programs/index.ts";
import type { Finding, Handlers, RuleContext } from "../project/rule.ts";
import type { Dialect } from "../shell/command.ts";
import { readCommands } from "../shell/read.ts";
import { homeDirectory } from "../system/paths.ts";
import type { MadeThings } from "./made.ts";
import type { Objection } from "./objections.ts";
import { ownScriptRunBy } from "./quick.ts";

export interface GuardContext extends RuleContext {
  /** The subagent that asks, if it is one. */
  readonly agentId?: string;
}

/** A command line after the guard's three steps: read into commands, their effects, and what speaks against them. */
export interface Examination {
  readonly steps: readonly Step[];
  readonly objections: readonly Objection[];
  /** Working trees that should get a snapshot before it runs. */
  readonly touched?: readonly string[];
  /** Files and folders that should get a copy, wherever they are. */
  readonly toKeep?: readonly string[];
  readonly made?: MadeThings;
}

export async function examine(text: string, dialect: Dialect, context: GuardContext): Promise<Examination> {
  const surroundings = { cwd: context.project.cwd, home: homeDirectory(), env: process.env };
  const { commands, unreadable } = await readCommands(text, dialect, surroundings);
  if (unreadable) {
    const what = `run unchecked: the command ${unreadable}, which is past what the guard reads`;
    const instead = "Split it into smaller commands, and write large content with the Write tool.";
    return { steps: [], objections: [{ rule: "guard-unreadable", what, instead }] };
  }
  const steps: Step[] = [];
  for (const command of commands) {
    steps.push({ command, effects: await effectsOf(command) });
    const script = command.place === "local" && ownScriptRunBy(command.invoked, command.args, context.journal);
    if (script) steps.push(...(await (await import("./scripts.ts")).stepsInScript(script, command, context.journal)));
  }
  return examineSteps(steps, context);
}

export async function examineSteps(steps: readonly Step[], context: GuardContext): Promise<Examination> {
  const isPlain = context.config.guard.deny.length === 0 && steps.every(({ effects }) => effects.length === 0);
  return isPlain ? { steps, objections: [] } : (await import("./objections.ts")).withObjections(steps, context);
}

async function judge(event: HookEvent<"PreToolUse" | "PreSkillShellCommand">, context: RuleContext): Promise<Finding> {
  const { action, agentId } = event;
  if (action.kind !== "shell" && action.kind !== "other") return undefined;
  const asAgent = { ...context, agentId };
  const examination =
    action.kind === "shell"
      ? await examine(action.text, action.dialect, asAgent)
      : await (await import("./mcp-calls.ts")).examineToolCall(action, asAgent);
  const { objections, touched, toKeep, made } = examination;
  if (objections.length === 0 && !touched?.length && !toKeep?.length && made?.isEmpty !== false) return undefined;
  const text = action.kind === "shell" ? action.text : `${action.tool} ${JSON.stringify(action.arguments)}`;
  return (await import("./verdicts.ts")).verdictsOn(text, examination, event, context);
}

export default { PreToolUse: judge, PreSkillShellCommand: judge } satisfies Handlers;
