import type { InlineCode } from "./code.ts";

export interface Token {
  readonly kind: "string" | "name" | "sign";
  readonly text: string;
  /** A string in which `{name}` or `${name}` is filled in. */
  readonly isTemplate?: boolean;
}

/** A call found outside strings and comments, with what is needed to work out its arguments. */
export interface Call {
  readonly name: string;
  /** What stands before the dot: `Path("a")` in `Path("a").unlink()`. */
  readonly receiver: readonly Token[];
  readonly args: readonly (readonly Token[])[];
  /** The expression last assigned to each name before the call. */
  readonly variables: ReadonlyMap<string, readonly Token[]>;
}

/** No expression that names a path is longer, and the bound keeps the search linear. */
const LONGEST_EXPRESSION = 120;
const MOST_CALLS = 200;

const STRING = String.raw`([rfbRFB]{0,2})("""|'''|["'\x60])((?:\\[^]|(?!\2)[^\\])*)(?:\2|$)`;
const REST = String.raw`([\w$]+)|[^ \t\r]`;

export function findCalls(code: InlineCode, wanted: RegExp): Call[] {
  const tokens = tokenize(code);
  const variables = new Map<string, readonly Token[]>();
  const calls: Call[] = [];
  for (const [index, { kind, text }] of tokens.entries()) {
    if (kind !== "name" || calls.length >= MOST_CALLS) continue;
    const next = tokens[index + 1];
    const isLoop = next?.kind === "name" && /^(in|of)$/.test(next.text);
    const valueFrom = (start: number): Token[] =>
      splitAtCommas(tokens.slice(start, index + LONGEST_EXPRESSION), /[;:\n]/)[0] ?? [];
    if (isLoop || (isSign(next, "=") && !isSign(tokens[index + 2], "=>"))) variables.set(text, valueFrom(index + 2));
    if (next && isSign(next, "+/") && isSign(tokens[index + 2], "=")) {
      const longer = [...(variables.get(text) ?? []), next, ...valueFrom(index + 3)];
      variables.set(text, variables.has(text) && longer.length < LONGEST_EXPRESSION ? longer : []);
    }
    const hasBrackets = isSign(next, "(");
    if (hasBrackets && (text === "forEach" || text === "map")) {
      const parameter = tokens.slice(index + 2, index + 4).find((token) => token.kind === "name");
      if (parameter) variables.set(parameter.text, receiverBefore(tokens, index));
    }
    // Ruby and Perl call without brackets.
    if (!wanted.test(text) || !(hasBrackets || next?.kind === "string")) continue;
    const rest = tokens.slice(index + (hasBrackets ? 2 : 1), index + LONGEST_EXPRESSION);
    const args = splitAtCommas(rest, hasBrackets ? /;/ : /[;\n]/);
    calls.push({ name: text, receiver: receiverBefore(tokens, index), args, variables: new Map(variables) });
  }
  // A comprehension names its variable after the call.
  return calls.map((call) => ({ ...call, variables: new Map([...variables, ...call.variables]) }));
}

export function isSign(token: Token | undefined, signs: string): boolean {
  return token?.kind === "sign" && signs.includes(token.text);
}

/** The expressions up to the bracket that closes the list, or up to a sign that ends it. */
export function splitAtCommas(tokens: readonly Token[], ends: RegExp = /;/): Token[][] {
  const expressions: Token[][] = [[]];
  let nesting = 0;
  for (const token of tokens) {
    if (isSign(token, "([{")) nesting++;
    if (isSign(token, ")]}")) nesting--;
    if (nesting < 0 || (nesting === 0 && token.kind === "sign" && ends.test(token.text))) break;
    if (nesting === 0 && isSign(token, ",")) expressions.push([]);
    else if (!isSign(token, "\n")) expressions.at(-1)?.push(token);
  }
  return expressions.filter((expression) => expression.length > 0);
}

function tokenize({ language, text }: InlineCode): Token[] {
  const comment = language === "javascript" ? String.raw`//.*|/\*[^]*?(?:\*/|$)` : "#.*";
  const tokens: Token[] = [];
  for (const [whole, prefix = "", quote, body, name] of text.matchAll(
    new RegExp(`${STRING}|${comment}|${REST}`, "g"),
  )) {
    if (body !== undefined) {
      // Backticks run a command in Ruby, Perl and PHP, and after the `$` of Bun and zx.
      if (quote === "`" && (language === "other" || tokens.at(-1)?.text === "$"))
        tokens.push({ kind: "name", text: "system" });
      const value = /r/i.test(prefix) ? body : body.replace(/\\(["'`\\])/g, "$1").replaceAll("\\n", "\n");
      tokens.push({ kind: "string", text: value, isTemplate: quote === "`" || /f/i.test(prefix) });
    } else if (name !== undefined) {
      tokens.push({ kind: "name", text: name });
    } else if (whole.length === 1) {
      tokens.push({ kind: "sign", text: whole });
    }
  }
  return tokens;
}

function receiverBefore(tokens: readonly Token[], index: number): Token[] {
  if (!isSign(tokens[index - 1], ".")) return [];
  let start = index - 1;
  for (let nesting = 0; start > Math.max(0, index - LONGEST_EXPRESSION); start--) {
    const token = tokens[start - 1];
    if (isSign(token, ")]")) nesting++;
    else if (isSign(token, "([") && nesting > 0) nesting--;
    else if (nesting === 0 && !isSign(token, ".") && !(token?.kind === "name" && isSign(tokens[start], ".(["))) break;
  }
  return tokens.slice(start, index - 1);
}
