import type { Language } from "./languages.ts";
import { bracketEnds, closes, isMark, opens, partsOfString, type Token } from "./token.ts";

/** Stands where a line end closes a statement. Its `indent` is that of the statement that follows. */
export const LINE_END = "⏎";
const CONTINUES = [",", "\\", "&&", "||", "|", "+", "=", "<-", "."];

function withLineEnds(tokens: readonly Token[], { lines }: Language): Token[] {
  const marked: Token[] = [];
  const nesting: string[] = [];
  for (const [at, token] of tokens.entries()) {
    const previous = tokens[at - 1];
    const inBrackets = nesting.length > 0 && (lines === "indented" || nesting.at(-1) !== "{");
    const carriesOn = isMark(token, ".") || (isMark(token, "{") && isMark(previous, ")"));
    const isWrapped = inBrackets || isMark(previous, ...CONTINUES) || (lines === "ended" && carriesOn);
    const endsCommand = lines === "commands" && isMark(token, ";");
    if (endsCommand || (token.gap === "\n" && !isWrapped)) marked.push({ ...token, kind: "mark", text: LINE_END });
    if (opens(token)) nesting.push(token.text);
    if (closes(token)) nesting.pop();
    if (!endsCommand && !(isMark(token, "\\") && tokens[at + 1]?.gap === "\n")) marked.push(token);
  }
  return marked;
}

/** How tightly operators bind, as far as all the languages agree. Around 0 stands a whole expression. */
const BINDING = new Map(
  [
    `( [ { ) ] } , ; : = := += -= => -> ? ${LINE_END} return async if elif else while assert`,
    "",
    "|| or",
    "&& and",
    "== != === !== < > <= >=",
    "+ -",
    "* / %",
  ].flatMap((row, level) => row.split(" ").map((operator) => [operator, level] as const)),
);

function bindingOf(token: Token | undefined): number | undefined {
  return token === undefined ? 0 : token.kind === "string" ? undefined : BINDING.get(token.text);
}

/** That of the loosest operator between two indexes, or 0 for a list. Infinite for a single operand. */
function loosestBetween(tokens: readonly Token[], ends: Map<number, number>, from: number, to: number): number {
  let loosest = Number.POSITIVE_INFINITY;
  for (let at = from; at < to; at = (ends.get(at) ?? at) + 1) {
    const token = tokens[at];
    if (isMark(token, ",", ";") || (token?.kind === "word" && token.text === "for")) return 0;
    const isOperator = token?.kind === "mark" || (token?.kind === "word" && tokens[at - 1]?.kind === "word");
    if (opens(token) || isMark(token, ".") || (!isOperator && bindingOf(token) === undefined)) continue;
    loosest = Math.min(loosest, (at > from && bindingOf(token)) || 1);
  }
  return loosest;
}

/** Whether the parentheses at two indexes leave the order of evaluation as it would be without them. */
function changesNoOrder(tokens: readonly Token[], start: number, end: number, inner: number): boolean {
  const [before, after] = [tokens[start - 1], tokens[end + 1]];
  const left = bindingOf(before);
  const endsStatement =
    after?.gap === "\n" && after.kind === "word" && before?.text !== "if" && before?.text !== "while";
  const right = isMark(after, "(", "[") ? undefined : (bindingOf(after) ?? (endsStatement ? 0 : undefined));
  if (left === undefined || right === undefined) return false;
  return left === 0 && right === 0 ? inner > 0 : inner > Math.max(left, 1) && inner >= right;
}

/** In Python, `return (a, b)` and `for (a, b) in c`. */
function wrapsTuple(before: Token | undefined, after: Token | undefined): boolean {
  return (
    ["return", "=", "for", LINE_END].includes(before?.text ?? "") &&
    ["in", "=", LINE_END].includes(after?.text ?? LINE_END)
  );
}

/** Formatters add parentheses to wrap a line or to spell out precedence, and commas to end a list. */
function withoutIdleMarks(tokens: readonly Token[], { hasTuples, lines }: Language): Token[] {
  const ends = bracketEnds(tokens);
  const idle = new Set<number>();
  for (const [start, end] of lines === "commands" ? [] : ends) {
    const before = tokens[start - 1];
    const isGroup =
      isMark(tokens[start], "(") && !closes(before) && (bindingOf(before) !== undefined || before?.text === "for");
    const hasComma = isMark(tokens[end - 1], ",");
    const inner = isGroup ? loosestBetween(tokens, ends, start + 1, hasComma ? end - 1 : end) : 0;
    const isShortTuple = hasTuples && inner > 0 && (hasComma || end === start + 1);
    if (hasComma && !isShortTuple) idle.add(end - 1);
    const isBareTuple = lines === "indented" && inner === 0 && wrapsTuple(before, tokens[end + 1]);
    if (isGroup && !isShortTuple && (isBareTuple || changesNoOrder(tokens, start, end, inner)))
      idle.add(start).add(end);
  }
  return tokens.filter((_, at) => !idle.has(at));
}

function isOptional(token: Token, previous: Token | undefined, next: Token | undefined, language: Language): boolean {
  if (isMark(token, ";")) return language.semicolonsOptional === true;
  if (isMark(token, LINE_END)) return next === undefined || isMark(next, LINE_END);
  // The comma after a block in a `match`, and the bar before the first type of a union.
  return (
    (isMark(token, ",") && isMark(previous, "}") && !closes(next)) ||
    (isMark(token, "|") && isMark(previous, "=", ":") && token.gap === "\n")
  );
}

function withPlainQuotes(
  token: Token,
  previous: Token | undefined,
  next: Token | undefined,
  language: Language,
): Token {
  if (token.kind !== "string" || !language.quotesAlike) return token;
  const { prefix, quote, content } = partsOfString(token.text);
  const isKey = language.hasBareKeys && isMark(next, ":") && isMark(previous, "{", ",", ";") && /^\w+$/.test(content);
  if (isKey) return { ...token, kind: "word", text: content };
  // In Ruby and PHP only double quotes interpolate.
  const interpolates = !language.semicolonsOptional && /#\{|\$\w|\\\w/.test(content);
  if (quote === "" || interpolates) return token;
  // What an f-string interpolates follows it as tokens, so the letter says no more.
  return {
    ...token,
    text: `${prefix.toLowerCase().replace("f", "")}"${content.replace(/\\(.)/g, (all, one) => (`"'`.includes(one) ? one : all))}"`,
  };
}

/** The tokens as any formatter would leave them. */
export function withoutLayout(tokens: readonly Token[], language: Language): Token[] {
  const lined = language.lines ? withLineEnds(tokens, language) : tokens;
  const quoted = lined.map((token, at) => withPlainQuotes(token, lined[at - 1], lined[at + 1], language));
  const bare = withoutIdleMarks(quoted, language);
  return bare.filter((token, at) => !isOptional(token, bare[at - 1], bare[at + 1], language));
}
