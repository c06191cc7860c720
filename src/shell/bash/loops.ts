import { type ArithmeticFor, type For, forEachChild, type Select, type SyntaxNode, type While } from "unbash";
import { unknownWord } from "../command.ts";
import { readOptional } from "./branches.ts";
import { expandWord, readEmbedded } from "./expand.ts";
import { type Context, MASKED } from "./shell.ts";
import { readNode, readStatements } from "./walk.ts";

/** A loop over more numbers than this is read once, for any number. */
const LONGEST_COUNT = 8;

export function readWhile({ clause, body }: While, context: Context): void {
  readStatements(clause.commands, { ...context, status: MASKED }, true);
  readOptional(() => readNode(body, inLoop({ ...context, maySkipItems: picksItems(body) })), context);
}

export function readArithmeticFor({ initialize, test, update, body }: ArithmeticFor, context: Context): void {
  for (const part of [initialize, test, update]) {
    if (part) readEmbedded(part, { ...context, status: MASKED });
  }
  readOptional(() => readNode(body, inLoop(context)), context);
}

export function readFor(node: For | Select, outer: Context): void {
  const context = { ...outer, maySkipItems: outer.maySkipItems || picksItems(node.body) };
  const { shell } = context;
  let values = node.wordlist?.flatMap((word) => expandWord(word, { ...context, status: MASKED })) ?? shell.positional;
  if (values.length > LONGEST_COUNT && values.every((value) => /^\d+$/.test(value.text))) {
    values = [{ text: "[0-9]*", glob: true }];
  }
  // An empty list most often stands for a variable that the reader could not know.
  for (const value of values.length > 0 ? values : [unknownWord()]) {
    context.budget.spend("words", 1);
    shell.variables.set(node.name.value, [{ ...value, mayBeEmpty: false }]);
    if (value.glob || value.unresolved) readOptional(() => readNode(node.body, inLoop(context)), context);
    else readNode(node.body, value === values.at(-1) ? context : inLoop(context));
  }
}

/** Whether a loop's body asks more of an item than that it is there. */
function picksItems(body: SyntaxNode): boolean {
  const nodes = [body];
  for (const node of nodes) {
    const isTest = node.type === "Command" && /^(\[|test)$/.test(node.name?.value ?? "");
    const question = isTest ? node.args[0]?.text : node.type === "TestUnary" ? node.operator : undefined;
    if (node.type === "Case" || node.type === "TestBinary" || (question && !/^-[def]$/.test(question))) return true;
    forEachChild(node, (child) => void nodes.push(child));
  }
  return false;
}

/** A later round of a loop hides the failure of an earlier one. */
function inLoop(context: Context): Context {
  return { ...context, status: { ...context.status, passedOn: false } };
}
