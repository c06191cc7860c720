import { type Command, type Reading, type Surroundings, texts } from "../command.ts";
import { Budget } from "../script.ts";
import { runText } from "./evaluate.ts";
import { Scope } from "./scope.ts";

const MOST_ROUNDS = 8;
const MOST_SOURCES = 16;

/**
 * The commands that a PowerShell text would run. Bad syntax is read as far as it goes.
 * Where branches give a variable different values, the text is read again with each.
 */
export function readPowerShell(text: string, surroundings: Surroundings, budget: Budget = new Budget()): Reading {
  const readings: (readonly Command[])[] = [];
  for (let rounds = 1; readings.length < Math.min(rounds, MOST_ROUNDS); ) {
    const scope = new Scope(surroundings, budget, readings.length);
    const reading = scope.read(() => runText(text, scope));
    if (reading.unreadable) return reading;
    readings.push(reading.commands);
    rounds = Math.max(rounds, scope.rounds);
  }
  return { commands: readings.length > 1 ? merged(readings) : readings.flat() };
}

/** The first reading, with each command that only a later one has, at the position that it has there. */
function merged(readings: readonly (readonly Command[])[]): Command[] {
  const seen = new Set<string>();
  const byPosition: Command[][] = [];
  for (const commands of readings) {
    for (const [position, command] of commands.entries()) {
      byPosition[position] ??= [];
      if (!seen.has(spelling(command))) byPosition[position].unshift(command);
    }
    for (const command of commands) seen.add(spelling(command));
  }
  return byPosition.flat();
}

/** With the commands that feed it, since `Remove-Item $items` is spelled the same for any listing. */
function spelling(command: Command): string {
  const spelled = new Set([command]);
  for (const { args, pipedFrom } of spelled) {
    for (const source of [pipedFrom, ...args.map(({ outputOf }) => outputOf)]) {
      if (source && spelled.size < MOST_SOURCES) spelled.add(source);
    }
  }
  return JSON.stringify(
    [...spelled].map(({ program, args, redirects, cwd, input }) => [
      program,
      texts(args),
      redirects.map(({ target }) => target.text),
      cwd,
      input,
    ]),
  );
}
