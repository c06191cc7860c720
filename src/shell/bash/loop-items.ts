import type { AndOr, Case, CompoundList, If, PipelineNode, Word as WordNode } from "unbash";
import { type PlacedWord, unknownWord, type Word } from "../command.ts";
import { type Answer, anyOf, opposite } from "../expression.ts";
import { PastLimit } from "../limits.ts";
import { copyOfVariables } from "./branches.ts";
import { answerToExpression, answerToTest, fitsPattern } from "./conditions.ts";
import { type Context, inSubshell, type Shell, type Trial } from "./shell.ts";
import { readNode } from "./walk.ts";

type Node = PipelineNode | AndOr | CompoundList;
type Outcome = Answer | "leaves";

/**
 * A loop's body is read once for a pattern or a listing, with every branch taken. Whoever later learns the items can
 * ask about one: the body is then tried with it, and follows the tests that can be answered.
 */
export function inLoopOver(names: readonly string[], items: Word, body: CompoundList, context: Context): Context {
  // With dotglob, a pattern has more items than the guard lists.
  if (context.trial || context.shell.options.has("dotglob")) return context;
  const start = inSubshell(context, false);
  const earlier = context.commands.slice(-1);
  const maySkip = body.commands.some(({ command }) => command.type !== "Command");
  const trials = new Map<string, Trial | undefined>();
  const metDoubt = (): boolean => [...trials.values()].some((trial) => trial?.metDoubt);
  const tryWith = (item: string): Trial | undefined => {
    try {
      const trial: Trial = { item, words: new Map(), metDoubt: false };
      const round = { ...inSubshell(start, false), commands: [...earlier], tieToLoop: undefined, trial };
      forgetUnsteady(round.shell, context.shell.variables);
      assignFields(names, item, round.shell);
      follow(body, round);
      return trial;
    } catch (error) {
      if (error instanceof PastLimit) return undefined;
      throw error;
    }
  };
  const tieToLoop = (word: Word, node: WordNode): Word => {
    const valuesFor = (item: string): PlacedWord[] | undefined => {
      const trial = trials.get(item) ?? tryWith(item);
      trials.set(item, trial);
      return trial && (trial.words.get(node) ?? []);
    };
    return { ...word, inLoop: { text: word.text, items, cwd: start.shell.cwd, maySkip, valuesFor, metDoubt } };
  };
  return { ...context, tieToLoop };
}

/** As `read` does: a word for each name, and the rest of the line for the last. */
function assignFields(names: readonly string[], line: string, { variables }: Shell): void {
  const fields = names.length > 1 ? line.split(/\s+/) : [line];
  for (const [index, name] of names.entries()) {
    variables.set(name, [{ text: fields.slice(index, name === names.at(-1) ? undefined : index + 1).join(" ") }]);
  }
}

/** A variable that has another value elsewhere decides nothing. */
function forgetUnsteady({ variables, otherValues }: Shell, elsewhere: Shell["variables"]): void {
  for (const name of new Set([...variables.keys(), ...elsewhere.keys()])) {
    const value = variables.get(name);
    if (!value || value !== elsewhere.get(name) || otherValues.has(value)) variables.set(name, [unknownWord()]);
  }
}

/** Follows what may or may not run, so nothing certain comes of it. */
function perhaps(read: () => unknown, context: Context): undefined {
  const before = copyOfVariables(context);
  const { cwd } = context.shell;
  if (context.trial) context.trial.metDoubt = true;
  read();
  if (context.shell.cwd !== cwd) context.shell.cwd = undefined;
  forgetUnsteady(context.shell, before);
}

function follow(node: Node, context: Context): Outcome {
  switch (node.type) {
    case "CompoundList": {
      let outcome: Outcome;
      for (const { command, background } of node.commands) {
        outcome = background ? perhaps(() => follow(command, context), context) : follow(command, context);
        if (outcome === "leaves") break;
      }
      return outcome;
    }
    case "BraceGroup":
      return follow(node.body, context);
    case "AndOr":
      return followChain(node, context);
    case "If":
      return followBranches([node, ...node.elif], node.else, context);
    case "Case":
      return followCase(node, context);
    case "TestCommand":
      return answerToExpression(node.expression, context);
    case "Pipeline": {
      const [only, ...others] = node.commands;
      if (!only || others.length > 0) break;
      const outcome = follow(only, context);
      return outcome !== "leaves" && node.prefixes.some(({ type }) => type === "Negation")
        ? opposite(outcome)
        : outcome;
    }
    case "Command": {
      const name = node.name?.value ?? "";
      if (context.shell.functions.has(name)) break;
      readNode(node, context);
      // Outside a function, `return` only fails.
      if (/^(continue|break|exit)$/.test(name) || (name === "return" && context.calling.length > 0)) return "leaves";
      const test = name === "[" || name === "test" ? context.commands.at(-1) : undefined;
      return test && answerToTest(test, context);
    }
  }
  return perhaps(() => readNode(node, context), context);
}

function followChain({ commands, operators }: AndOr, context: Context): Outcome {
  let outcome: Outcome;
  for (const [index, node] of commands.entries()) {
    const runsAfter = operators[index - 1] === "&&";
    if (index === 0 || outcome === runsAfter) outcome = follow(node, context);
    else if (outcome === undefined) perhaps(() => follow(node, context), context);
  }
  return outcome;
}

function followBranches(
  branches: readonly Pick<If, "clause" | "then">[],
  otherwise: CompoundList | undefined,
  context: Context,
): Outcome {
  const choices = branches.map(({ clause, then }) => ({ test: (): Outcome => follow(clause, context), body: then }));
  return followFirst(otherwise ? [...choices, { test: (): Outcome => true, body: otherwise }] : choices, context);
}

function followCase(node: Case, context: Context): Outcome {
  const fallsThrough = node.items.some(({ terminator }) => terminator === ";&" || terminator === ";;&");
  const choices = node.items.map(({ pattern, body }) => ({
    test: (): Outcome =>
      fallsThrough ? undefined : anyOf(pattern.map((each) => fitsPattern(node.word, each, context))),
    body,
  }));
  return followFirst(choices, context);
}

/** Takes the first choice whose test holds, and any before it whose test cannot be answered. */
function followFirst(choices: readonly { test(): Outcome; body: CompoundList }[], context: Context): Outcome {
  let isSure = true;
  for (const { test, body } of choices) {
    const holds = test();
    if (holds === false) continue;
    if (holds === true && isSure) return follow(body, context);
    perhaps(() => follow(body, context), context);
    if (holds === true) break;
    isSure = false;
  }
  return undefined;
}
