import type { Step } from "../programs/effect.ts";
import { effectsOf } from "../programs/index.ts";
import type { RuleContext } from "../project/rule.ts";
import type { Dialect } from "../shell/command.ts";
import { readCommands } from "../shell/read.ts";
import { homeDirectory } from "../system/paths.ts";
import type { Objection } from "./objection.ts";

/** A command line after the guard's three steps: read into commands, their effects, and what speaks against them. */
export interface Examination {
  readonly steps: readonly Step[];
  readonly objections: readonly Objection[];
  /** Working trees that should get a snapshot before it runs. */
  readonly touched: readonly string[];
}

export async function examine(text: string, dialect: Dialect, context: RuleContext): Promise<Examination> {
  const surroundings = { cwd: context.project.cwd, home: homeDirectory(), env: process.env };
  const { commands, unreadable } = await readCommands(text, dialect, surroundings);
  if (unreadable) {
    const what = `run unchecked: the command ${unreadable}, which is past what the guard reads`;
    const instead = "Split it into smaller commands, and write large content with the Write tool.";
    return { steps: [], objections: [{ rule: "guard-unreadable", what, instead }], touched: [] };
  }
  const steps: Step[] = [];
  for (const command of commands) steps.push({ command, effects: await effectsOf(command) });
  const isPlain = context.config.guard.deny.length === 0 && steps.every(({ effects }) => effects.length === 0);
  return isPlain
    ? { steps, objections: [], touched: [] }
    : (await import("./objections.ts")).withObjections(steps, context);
}
