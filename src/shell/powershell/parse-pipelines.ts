import { NUMBER, parseExpression, parseList, parseValue } from "./parse-expressions.ts";
import { parseStatement } from "./parse-statements.ts";
import { parseBareWord, parseVariable } from "./parse-strings.ts";
import type { Scanner } from "./scanner.ts";
import { type Argument, type Node, type Redirection, textNode } from "./syntax.ts";

const EXPRESSION_START = /[$@("'[{,!+-]/y;
const PARAMETER = /-[a-z?][\w-]*(?::|(?=[\s;|&(){},]|$))/iy;

/** Pipelines joined by `&&` and `||`. */
export function parseChain(scanner: Scanner): Node {
  const first = parsePipeline(scanner);
  const pipelines = [first];
  const operators: string[] = [];
  for (let operator = scanner.take(/&&|\|\|/y); operator; operator = scanner.take(/&&|\|\|/y)) {
    scanner.skipLines();
    operators.push(operator);
    pipelines.push(parsePipeline(scanner));
  }
  return operators.length > 0 ? { kind: "chain", pipelines, operators } : first;
}

export function parseArgumentValue(scanner: Scanner): Node {
  const start = scanner.position;
  // `$dir\out` is one word, while `$dir.Parent\out` and `"$dir"\out` are two.
  const gluedVariable = parseVariable(scanner) && scanner.sees(/(?!\.[a-z_]|::|\[|`\n)[^\s;|&(){},]/iy);
  scanner.position = start;
  return (gluedVariable ? undefined : parseValue(scanner)) ?? parseBareWord(scanner);
}

function parsePipeline(scanner: Scanner): Node {
  const first = parseStage(scanner);
  const stages = [first];
  while (scanner.takeAhead(/\|(?!\|)/y)) {
    scanner.skipLines();
    stages.push(parseStage(scanner));
  }
  const background = scanner.take(/&(?!&)/y) !== undefined;
  return stages.length > 1 || background ? { kind: "pipeline", stages, background } : first;
}

function parseStage(scanner: Scanner): Node {
  if (scanner.take(/&(?!&)|\.(?=[\s$("'{])/y)) {
    scanner.skipSpace();
    return parseCall(scanner, parseArgumentValue(scanner));
  }
  if (!scanner.sees(EXPRESSION_START) && !scanner.sees(NUMBER)) return parseCall(scanner, parseBareWord(scanner));
  const value = parseExpression(scanner);
  const operator = scanner.take(/(?:[+\-*/%]|\?\?)?=/y);
  if (operator) {
    scanner.skipLines();
    return { kind: "assignment", target: value, operator, value: scanner.effort.nested(() => parseStatement(scanner)) };
  }
  const redirects: Redirection[] = [];
  while (parseRedirection(scanner, redirects)) scanner.skipSpace();
  return redirects.length > 0 ? { kind: "call", name: textNode("Write-Output"), args: [{ value }], redirects } : value;
}

function parseCall(scanner: Scanner, name: Node): Node {
  const args: Argument[] = [];
  const redirects: Redirection[] = [];
  for (scanner.skipSpace(); scanner.sees(/[^\n;|&)}]/y); scanner.skipSpace()) {
    if (scanner.take(/--%(?=\s)/y)) parseVerbatim(scanner, args);
    else if (!parseRedirection(scanner, redirects)) args.push(parseArgument(scanner));
  }
  return { kind: "call", name, args, redirects };
}

function parseArgument(scanner: Scanner): Argument {
  const splatted = scanner.take(/@\w+(?=[\s;|&)}]|$)/y);
  if (splatted) return { value: { kind: "variable", name: splatted.slice(1) }, splatted: true };
  const parameter = scanner.take(PARAMETER);
  if (parameter && !parameter.endsWith(":")) return { name: parameter.slice(1) };
  scanner.skipSpace();
  return { name: parameter?.slice(1, -1), value: parseList(scanner, parseArgumentValue) };
}

/** After `--%` the rest of the line goes to the program as it is. */
function parseVerbatim(scanner: Scanner, args: Argument[]): void {
  for (const [word] of (scanner.take(/[^\n|]*/y) ?? "").matchAll(/(?:"[^"]*"?|[^\s"]+)+/g)) {
    args.push({ value: textNode(word.replaceAll('"', "")) });
  }
}

function parseRedirection(scanner: Scanner, redirects: Redirection[]): boolean {
  const operator = scanner.take(/[1-6*]?>(?:&[12]|>)?/y);
  if (!operator) return false;
  scanner.skipSpace();
  if (!operator.includes("&")) redirects.push({ append: operator.endsWith(">>"), target: parseArgumentValue(scanner) });
  return true;
}
