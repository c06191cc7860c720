import type { ArithmeticFor, For, Select, While } from "unbash";
import { unknownWord } from "../command.ts";
import { inputSource } from "../printed.ts";
import { readOptional } from "./branches.ts";
import { namesRead } from "./builtins.ts";
import { expandWord, readEmbedded } from "./expand.ts";
import { inLoopOver } from "./loop-items.ts";
import { type Context, MASKED } from "./shell.ts";
import { readNode, readStatements } from "./walk.ts";

/** A loop over more numbers than this is read once, for any number. */
const LONGEST_COUNT = 8;

export function readWhile({ clause, body }: While, context: Context): void {
  readStatements(clause.commands, { ...context, status: MASKED }, true);
  const last = context.commands.at(-1);
  const names = last?.program === "read" ? namesRead(last) : [];
  const isFollowed = last && (names.length === 1 || (names.length > 1 && last.env?.IFS === undefined));
  const round = inLoop(isFollowed ? inLoopOver(names, unknownWord(inputSource(last)), body, context) : context);
  readOptional(() => readNode(body, round), context);
}

export function readArithmeticFor({ initialize, test, update, body }: ArithmeticFor, context: Context): void {
  for (const part of [initialize, test, update]) {
    if (part) readEmbedded(part, { ...context, status: MASKED });
  }
  readOptional(() => readNode(body, inLoop(context)), context);
}

export function readFor(node: For | Select, context: Context): void {
  const { shell } = context;
  let values = node.wordlist?.flatMap((word) => expandWord(word, { ...context, status: MASKED })) ?? shell.positional;
  if (values.length > LONGEST_COUNT && values.every((value) => /^\d+$/.test(value.text))) {
    values = [{ text: "[0-9]*", glob: true }];
  }
  // An empty list most often stands for a variable that the reader could not know.
  for (const value of values.length > 0 ? values : [unknownWord()]) {
    context.budget.spend("words", 1);
    shell.variables.set(node.name.value, [{ ...value, mayBeEmpty: false }]);
    const round = inLoopOver([node.name.value], value, node.body, context);
    if (value.glob || value.unresolved) readOptional(() => readNode(node.body, inLoop(round)), context);
    else readNode(node.body, value === values.at(-1) ? round : inLoop(round));
  }
}

/** A later round of a loop hides the failure of an earlier one. */
function inLoop(context: Context): Context {
  return { ...context, status: { ...context.status, passedOn: false } };
}
