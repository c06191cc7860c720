import { parseGroup } from "./parse-statements.ts";
import type { Scanner } from "./scanner.ts";
import { type Node, textNode } from "./syntax.ts";

const VARIABLE = /\$(?:\{[^}]*\}?|(?:\w+:(?=[\p{L}\w]))?[\p{L}\w][\p{L}\w?]*|[$?^])/uy;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "0": "" };

export function parseVariable(scanner: Scanner): Node | undefined {
  const written = scanner.take(VARIABLE);
  return written === undefined ? undefined : { kind: "variable", name: written.replace(/^\$\{?|\}$/g, "") };
}

/** A quoted string or a here-string. */
export function parseString(scanner: Scanner): Node | undefined {
  if (scanner.take(/@'[^\S\n]*(?=\n)/y)) {
    const body = scanner.take(/[\s\S]*?(?=\n'@|$)/y) ?? "";
    scanner.take(/\n'@/y);
    return textNode(body.slice(1));
  }
  if (scanner.take(/@"[^\S\n]*(?=\n)/y)) {
    if (!scanner.sees(/\n"@/y)) scanner.take(/\n/y);
    return parseExpandable(scanner, /\n"@/y, /[^$`\n]+|[\s\S]/y);
  }
  if (scanner.take(/"/y)) return parseExpandable(scanner, /"(?!")/y, /[^$`"]+|""|[\s\S]/y);
  const pieces: string[] = [];
  while (scanner.sees(/'/y)) pieces.push(scanner.take(/'[^']*'?/y)?.replace(/^'|'$/g, "") ?? "");
  return pieces.length > 0 ? textNode(pieces.join("'")) : undefined;
}

/** An unquoted argument, which may hold variables and quoted parts. */
export function parseBareWord(scanner: Scanner): Node {
  const parts: Node[] = [];
  while (scanner.sees(/(?!`\n)[^\s;|&(){},]/y)) {
    const quoted = scanner.sees(/["']/y) ? parseString(scanner) : undefined;
    parts.push(quoted ?? parseExpansion(scanner) ?? textNode(scanner.take(/[^\s;|&(){},"'$`]+|[\s\S]/y) ?? ""));
  }
  return template(parts);
}

function parseExpandable(scanner: Scanner, closer: RegExp, plain: RegExp): Node {
  const parts: Node[] = [];
  while (!scanner.done && !scanner.take(closer)) {
    parts.push(parseExpansion(scanner) ?? textNode(scanner.take(plain)?.replace(/^""$/, '"') ?? ""));
  }
  return template(parts);
}

function parseExpansion(scanner: Scanner): Node | undefined {
  const escaped = scanner.take(/`[\s\S]/y)?.slice(1);
  if (escaped !== undefined) return textNode(ESCAPES[escaped] ?? escaped);
  return scanner.take(/\$\(/y) ? parseGroup(scanner, /\)/y) : parseVariable(scanner);
}

function template(parts: readonly Node[]): Node {
  return parts.every((part) => part.kind === "text")
    ? textNode(parts.map((part) => part.text).join(""))
    : { kind: "template", parts };
}
