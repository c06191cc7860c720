import { parseBlock, parseGroup, parseStatement } from "./parse-statements.ts";
import { parseString, parseVariable } from "./parse-strings.ts";
import type { Scanner } from "./scanner.ts";
import { NOTHING, type Node, textNode } from "./syntax.ts";

export const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgtp]b)?(?=[\s;|&(){},\]+*/%=>-]|\.\.|$)/iy;
const BINARY = /-[a-z]+|\.\.|(?:\?\?|[+\-*/%])(?![=>])|\?(?=\s)|:(?=\s)/iy;
const PREFIX = /-(?:not|bnot|join|split)\b|\+\+|--|[!,+-]/iy;

/** Commas build a list, except where they separate a method's arguments or a function's parameters. */
export function parseExpression(scanner: Scanner, commas: "list" | "separate" = "list"): Node {
  const operand = (): Node => (commas === "list" ? parseList(scanner, parseUnary) : parseUnary(scanner));
  const first = operand();
  const rest: [string, Node][] = [];
  for (;;) {
    scanner.skipSpace();
    const operator = scanner.take(BINARY);
    if (!operator) return rest.length > 0 ? { kind: "operation", first, rest } : first;
    scanner.skipLines();
    rest.push([operator.toLowerCase(), operand()]);
  }
}

export function parseList(scanner: Scanner, item: (scanner: Scanner) => Node): Node {
  const first = item(scanner);
  const items = [first];
  for (scanner.skipSpace(); scanner.take(/,/y); scanner.skipSpace()) {
    scanner.skipLines();
    items.push(item(scanner));
  }
  return items.length > 1 ? { kind: "list", items } : first;
}

/** A value that reads the same in an expression and as an argument, with its members and indexes. */
export function parseValue(scanner: Scanner): Node | undefined {
  const primary = parsePrimary(scanner);
  return primary && parseAccess(scanner, primary);
}

/** The name in `[System.IO.File]`, as `io.file`. Attributes and generic types are passed whole. */
export function parseTypeName(scanner: Scanner): string | undefined {
  if (!scanner.take(/\[/y)) return undefined;
  const name = scanner.take(/[\w.+]*/y) ?? "";
  for (let open = 1; open > 0 && !scanner.done; ) {
    if (parseString(scanner)) continue;
    const piece = scanner.take(/[^[\]'"]+|[\s\S]/y);
    if (piece === "[") open++;
    if (piece === "]") open--;
  }
  return name.toLowerCase().replace(/^system\./, "");
}

function parseUnary(scanner: Scanner): Node {
  const operand = (): Node => scanner.effort.nested(() => parseUnary(scanner));
  scanner.skipSpace();
  const prefix = scanner.take(PREFIX);
  if (prefix === ",") return operand();
  if (prefix) return { kind: "operation", first: NOTHING, rest: [[`prefix ${prefix}`, operand()]] };
  const type = parseTypeName(scanner);
  if (type !== undefined) {
    if (scanner.sees(/[^\S\n]*[$@("'[\d]/y)) return { kind: "cast", type, operand: operand() };
    return parseAccess(scanner, { kind: "type", name: type });
  }
  const number = scanner.take(NUMBER);
  const value = number ? textNode(number) : (parseValue(scanner) ?? NOTHING);
  scanner.take(/\+\+|--/y);
  return value;
}

function parsePrimary(scanner: Scanner): Node | undefined {
  const opener = scanner.take(/[$@]?\(/y);
  if (opener) return parseGroup(scanner, /\)/y, opener === "@(");
  if (scanner.take(/@\{/y)) return { kind: "table", entries: scanner.until(/\}/y, () => parseEntry(scanner)) };
  if (scanner.take(/\{/y)) return parseBlock(scanner);
  return parseString(scanner) ?? parseVariable(scanner);
}

function parseEntry(scanner: Scanner): [Node, Node] {
  const key = parseValue(scanner) ?? textNode(scanner.take(/[\w.-]*/y) ?? "");
  if (!scanner.takeAhead(/=/y)) return [key, NOTHING];
  scanner.skipLines();
  return [key, parseStatement(scanner)];
}

function parseAccess(scanner: Scanner, primary: Node): Node {
  let target = primary;
  for (;;) {
    if (scanner.take(/\[/y)) {
      const [index = NOTHING] = scanner.until(/\]/y, () => parseExpression(scanner));
      target = { kind: "index", target, index };
    } else if (scanner.take(/(?:\??\.|::)(?:[^\S\n]*\n\s*)?(?=[a-z_$"'])/iy)) {
      const computed = parseString(scanner) ?? parseVariable(scanner) ?? textNode(scanner.take(/\w*/y) ?? "");
      const name = computed.kind === "text" ? computed.text.toLowerCase() : "";
      target = { kind: "member", target, name, args: parseMethodArguments(scanner) };
    } else return target;
  }
}

function parseMethodArguments(scanner: Scanner): Node[] | undefined {
  if (scanner.take(/\{/y)) return [parseBlock(scanner)];
  if (!scanner.take(/\(/y)) return undefined;
  return scanner.until(/\)/y, () => {
    const argument = parseExpression(scanner, "separate");
    scanner.takeAhead(/,/y);
    return argument;
  });
}
