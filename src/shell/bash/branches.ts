import type { Command as CommandNode } from "unbash";
import { type Context, inSubshell, type Shell } from "./shell.ts";

type Variables = Shell["variables"];

const MOST_OTHER_VALUES = 8;

export function copyOfVariables({ shell, budget }: Context): Variables {
  budget.spend("characters", shell.variables.size);
  return new Map(shell.variables);
}

/** Goes on after branches that each left these variables. The last value wins, and the others are remembered. */
export function joinBranches(outcomes: readonly Variables[], { shell }: Context): void {
  const valuesByName = Map.groupBy(
    outcomes.flatMap((variables) => [...variables]),
    ([name]) => name,
  );
  for (const [name, entries] of valuesByName) {
    const [last = [], ...earlier] = [...new Set(entries.map(([, value]) => value))].reverse();
    const isCertain = earlier.length === 0 && entries.length === outcomes.length;
    const joined = isCertain ? last : [...last];
    shell.variables.set(name, joined);
    if (isCertain) continue;
    const others = new Set([...earlier, ...[last, ...earlier].flatMap((value) => shell.otherValues.get(value) ?? [])]);
    // An empty value is a placeholder, which the script fills in or tests before it uses it.
    const filled = [...others].filter((value) => value.some(({ text }) => text !== ""));
    shell.otherValues.set(joined, filled.slice(0, MOST_OTHER_VALUES));
  }
}

/** Reads what may not run at all, such as the body of a loop. */
export function readOptional(read: () => void, context: Context): void {
  const before = copyOfVariables(context);
  read();
  joinBranches([before, context.shell.variables], context);
}

/** Reads a command once for each value that its variables may have. */
export function readForEachValue(node: CommandNode, context: Context, read: (context: Context) => void): void {
  const { variables, otherValues } = context.shell;
  const choices = (otherValues.size > 0 ? variablesIn(node) : []).map((name) => ({
    name,
    values: otherValues.get(variables.get(name) ?? []) ?? [],
  }));
  const outcomes: Variables[] = [];
  for (let round = 0; choices.some(({ values }) => round < values.length); round++) {
    const { shell } = inSubshell(context, false);
    for (const { name, values } of choices) {
      const value = values[round];
      if (value) shell.variables.set(name, value);
    }
    read({ ...context, shell });
    for (const { name } of choices) shell.variables.delete(name);
    outcomes.push(shell.variables);
  }
  read(context);
  if (outcomes.length > 0) joinBranches([...outcomes, context.shell.variables], context);
}

function variablesIn({ name, prefix, suffix }: CommandNode): string[] {
  const source = [name, ...prefix, ...suffix].map((part) => (part && "target" in part ? part.target : part));
  const text = source.map((part) => (part && "text" in part ? part.text : "")).join(" ");
  return [...new Set(text.match(/(?<=\$\{?)\w+/g))];
}
