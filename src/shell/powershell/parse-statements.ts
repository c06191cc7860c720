import { parseExpression, parseTypeName } from "./parse-expressions.ts";
import { parseArgumentValue, parseChain } from "./parse-pipelines.ts";
import { parseVariable } from "./parse-strings.ts";
import type { Scanner } from "./scanner.ts";
import { type Block, type Branch, NOTHING, type Node, type Parameter } from "./syntax.ts";

const KEYWORD =
  /(?:if|foreach|for|while|do|switch|try|trap|function|filter|class|enum|using|return|throw|exit|break|continue)(?=[\s;(){}]|$)|(?:begin|process|end|clean|dynamicparam)(?=\s*\{)/iy;

export function parseScript(scanner: Scanner): Block {
  return parseBlock(scanner, /(?!)/y);
}

/** A script block, from after its opening brace. */
export function parseBlock(scanner: Scanner, closer: RegExp = /\}/y): Block {
  // Attributes such as [OutputType(…)] may stand before the parameters.
  while (scanner.takeAhead(/(?=\[[\w.]+\()/y) !== undefined) parseTypeName(scanner);
  const parameters = scanner.takeAhead(/param\s*\(/iy) ? parseParameters(scanner) : [];
  return { kind: "block", parameters, body: scanner.until(closer, () => parseStatement(scanner)) };
}

export function parseGroup(scanner: Scanner, closer: RegExp, isArray?: boolean): Node {
  return { kind: "group", body: scanner.until(closer, () => parseStatement(scanner)), isArray };
}

export function parseStatement(scanner: Scanner): Node {
  scanner.take(/:\w+\s+/y);
  const keyword = scanner.take(KEYWORD)?.toLowerCase();
  switch (keyword) {
    case undefined:
      return parseChain(scanner);
    case "if":
      return parseIf(scanner);
    case "foreach":
      return parseForeach(scanner);
    case "switch":
      return parseSwitch(scanner);
    case "function":
    case "filter":
      return parseFunction(scanner);
    case "do": {
      const body = parseBraces(scanner);
      scanner.takeAhead(/while|until/iy);
      return { kind: "group", body: [body, parseCondition(scanner) ?? NOTHING] };
    }
    case "class":
    case "enum":
      scanner.take(/[^{]*/y);
      parseBraces(scanner);
      return NOTHING;
    case "using":
      scanner.take(/[^\n;]*/y);
      return NOTHING;
    case "break":
    case "continue":
      scanner.take(/[^\n;})]*/y);
      return { kind: "leave", value: NOTHING };
    case "return":
    case "throw":
    case "exit":
      scanner.skipSpace();
      return { kind: "leave", value: scanner.sees(/[^\n;})]/y) ? parseChain(scanner) : NOTHING };
    default:
      return parseClauses(scanner);
  }
}

function parseIf(scanner: Scanner): Node {
  const branches: Branch[] = [];
  do {
    const test = parseCondition(scanner);
    const body = parseBraces(scanner);
    branches.push({ test, body, leaves: body.kind === "group" && body.body.at(-1)?.kind === "leave" });
  } while (scanner.takeAhead(/(?:elseif|else)(?=[\s({])/iy));
  return { kind: "branches", branches };
}

/** Each block of a loop, or of `try` with its `catch` and `finally`, is taken to run once. */
function parseClauses(scanner: Scanner): Node {
  const body: Node[] = [];
  do {
    while (scanner.takeAhead(/,|(?=\[)/y) !== undefined) parseTypeName(scanner);
    body.push({ kind: "branches", branches: [{ test: parseCondition(scanner), body: parseBraces(scanner) }] });
  } while (scanner.takeAhead(/(?:catch|finally)(?=[\s[{])/iy));
  return { kind: "group", body };
}

function parseCondition(scanner: Scanner): Node | undefined {
  return scanner.takeAhead(/\(/y) ? parseGroup(scanner, /\)/y) : undefined;
}

function parseBraces(scanner: Scanner): Node {
  return scanner.takeAhead(/\{/y) ? parseGroup(scanner, /\}/y) : NOTHING;
}

function parseForeach(scanner: Scanner): Node {
  if (!scanner.takeAhead(/\(\s*/y)) return NOTHING;
  const variable = parseVariable(scanner);
  scanner.takeAhead(/in/iy);
  const items = parseGroup(scanner, /\)/y);
  const body = parseBraces(scanner);
  return { kind: "foreach", variable: variable?.kind === "variable" ? variable.name : "_", items, body };
}

function parseSwitch(scanner: Scanner): Node {
  while (scanner.takeAhead(/-file\s+[^\s{]+|-\w+/iy));
  const items = parseCondition(scanner) ?? NOTHING;
  if (!scanner.takeAhead(/\{/y)) return items;
  const branches = scanner.until(/\}/y, (): Branch => {
    const test = scanner.take(/default(?=\s*\{)/iy) ? undefined : parseArgumentValue(scanner);
    return { test, body: parseBraces(scanner) };
  });
  return { kind: "foreach", variable: "_", items, body: { kind: "branches", branches } };
}

function parseFunction(scanner: Scanner): Node {
  const name = scanner.takeAhead(/[^\s({]+/y)?.replace(/^\w+:/, "") ?? "";
  const parameters = scanner.takeAhead(/\(/y) ? parseParameters(scanner) : undefined;
  if (!scanner.takeAhead(/\{/y)) return NOTHING;
  const block = parseBlock(scanner);
  return { kind: "function", name, block: parameters ? { ...block, parameters } : block };
}

function parseParameters(scanner: Scanner): Parameter[] {
  const parameters = scanner.until(/\)/y, (): Parameter[] => {
    const types: (string | undefined)[] = [];
    for (; scanner.sees(/\[/y); scanner.skipLines()) types.push(parseTypeName(scanner));
    const variable = parseVariable(scanner);
    if (variable?.kind !== "variable") return [];
    const fallback = scanner.takeAhead(/=\s*/y) ? parseExpression(scanner, "separate") : undefined;
    return [{ name: variable.name.toLowerCase(), isSwitch: types.includes("switch"), fallback }];
  });
  return parameters.flat();
}
