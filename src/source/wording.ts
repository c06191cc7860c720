import type { Language } from "./languages.ts";
import { LINE_END } from "./layout.ts";
import { bracketEnds, closes, isMark, opens, partsOfString, type Token } from "./token.ts";

/** Only the start of a string is examined. */
const SAMPLE = 400;
const SQL =
  /^[\s(]*(?:(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|WITH|FROM|WHERE|AND|OR|ORDER|GROUP|LEFT|INNER|JOIN|SET|PRAGMA|BEGIN|DEFINE|MATCH)\s|select\s.*\bfrom\s|insert into|delete from|update \S+ set|(?:create|alter|drop) (?:table|index|view)|(?:order|group) by|where\s)/s;
const FOR_A_MACHINE = /^(?:\w+:\/\/|\.{0,2}\/|\^)\S*$|\\[dwsb]|\(\?|\.[*+]\S|\b(?:yyyy|YYYY|HH:mm|2006)\b/;
const COMMAND_LINE =
  /^[a-z][\w.-]* (?:.* )?(?:--?[a-z]|&&|\|)|^(?:git|npm|npx|pnpm|yarn|bun|go|cargo|docker|sudo|pip|uv|python3?) /;
const PLAIN_WORD = /^[("'*`]{0,3}\p{L}[\p{L}'’-]*[.,:;!?…)"'*`]{0,4}$/u;
const PLACEHOLDER = /%[-+#\d.]{0,6}[a-zA-Z]|\{[\w.]{1,40}[}:]|\$[a-zA-Z_]\w*/g;
const COLOUR = /^(?:#(?:[\da-f]{3}|[\da-f]{6}|[\da-f]{8})|(?:rgb|hsl|oklch)a?\(.*\))$/i;

// These go by the name that a string is given or passed to, written in snake case.
const READ_BY_PEOPLE =
  /^(?:it|test_that|note)$|(?:^|_)(?:label|title|subtitle|heading|caption|tooltip|placeholder|hint|help|usage|description|describe|message|msg|text|button|toast|alert|notice|[xy]lab(?:el)?|[ef]?print(?:f|ln)?|write_line|puts|logf?|information|debugf?|infof?|warn(?:f|ing)?|errorf?|exception|fatalf?|panic|bail)$/;
const READ_BY_CODE =
  /^(?:assert|expect[e_]|want|to_(?:be|have|equal|strict|match|contain|throw)|has|is_|get|find|query|exec|spawn|run$|system$|popen$)|(?:^|_)(?:equals?|eq|contains?|includes|(?:starts|ends)?with|index|index_of|stri?r?pos|stri?str|str_detect|strn?cmp|prefix|suffix|match(?:es)?|search|split|replace|replace_all|g?sub|grepl?|sed|compile|regexp?|exp|pattern|sql|cmd|command|key|url|path)$/;
/** Class names and style values: every string and number under such a name. */
const LOOKS =
  /^(?:color|spacer|cn|cx|cva|clsx|tw_merge|css|keyframes|styles|class|\w*class_name|(?:css|base|extra)_class(?:es)?|opacity|font_(?:size|weight|family)|line_height|(?:border|corner)_radius|stroke_width|(?:margin|padding)_(?:top|right|bottom|left))$/;
const COMPARES = ["==", "!=", "===", "!==", "~", "in"];

function readsAsProse(text: string): boolean {
  if (/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]{2}/u.test(text)) return true;
  const words = text.split(/\s+|\\[nt]/).filter((word) => /\p{L}/u.test(word.replace(PLACEHOLDER, "")));
  const plain = words.filter((word) => PLAIN_WORD.test(word));
  const isCapitalised = /^\p{Lu}\p{Ll}/u.test(plain[0] ?? "");
  const fewest = !isCapitalised ? 3 : /[.!…]$/.test(text) ? 1 : 2;
  return plain.length >= fewest && plain.length >= 0.7 * words.length && !COMMAND_LINE.test(text);
}

function isWording(text: string, name: string): boolean {
  if (/version/.test(name) && /^v?\d+(?:\.\d+){1,3}(?:[-+.]?[a-z][\w.]*)?$/.test(text)) return true;
  if (SQL.test(text) || FOR_A_MACHINE.test(text) || READ_BY_CODE.test(name)) return false;
  const isCode = /^\w+(?:[_.:/=-]\w+)+$|^[A-Z\d_]{3,}$|^[[{]["{]|^\P{L}*$/u.test(text);
  return COLOUR.test(text) || readsAsProse(text) || (READ_BY_PEOPLE.test(name) && !isCode);
}

/** What is known of the brackets in which a token stands. */
interface Scope {
  /** The function that is called. */
  readonly callee: string;
  readonly isSubscript: boolean;
  readonly isLooks: boolean;
  /** The variable, key or attribute that is being given a value. */
  target?: string | undefined;
}

function snakeCase(token: Token | undefined): string {
  const isName = token?.kind === "word" || token?.kind === "attribute";
  return isName ? token.text.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase() : "";
}

/** Chained calls that only describe or style something, as in Zod, clap, SwiftUI and Compose. */
const DECORATES =
  /^(?:describe|description|help|about|accessibility_label|padding|font|font_weight|foreground_(?:color|style)|background|frame|corner_radius|opacity|shadow|tint|bold|italic|fill_max_(?:width|height|size))$/;

/** The arguments by which Flutter, Compose and SwiftUI style a view. */
const STYLES =
  /^(?:padding|margin|spacing|width|height|elevation|decoration|shape|font\w+|(?:\w+S|s)tyle|(?:\w+C|c)olors?|(?:\w+A|a)lign(?:ment)?|\w+Arrangement|borderRadius)$/;

/** Where the argument that begins at an index ends, with its comma. */
function endOfArgument(tokens: readonly Token[], start: number, ends: Map<number, number>): number {
  let at = start;
  while (at < tokens.length && !closes(tokens[at]) && !isMark(tokens[at], ",")) at = (ends.get(at) ?? at) + 1;
  return isMark(tokens[at], ",") ? at : at - 1;
}

/** Where a note to a linter or an editor ends, if one begins at an index: `#[allow(…)]`, `@Suppress(…)`, `#region`. */
function endOfNote(tokens: readonly Token[], at: number, ends: Map<number, number>): number | undefined {
  const word = (offset: number): string => tokens[at + offset]?.text ?? "";
  if (isMark(tokens[at], "@")) return /^Suppress(?:Warnings|Lint)?$/.test(word(1)) ? ends.get(at + 2) : undefined;
  if (!isMark(tokens[at], "#")) return undefined;
  const bracket = word(1) === "!" ? 2 : 1;
  if (word(bracket) === "[")
    return /^(?:allow|expect|doc)$/.test(word(bracket + 1)) ? ends.get(at + bracket) : undefined;
  if (!/^(?:(?:end)?region |pragma warning$)/.test(`${word(1)} ${word(2)}`)) return undefined;
  let end = at;
  while (tokens[end + 1] && tokens[end + 1]?.gap !== "\n") end++;
  return end;
}

export function withoutDecoration(tokens: readonly Token[], { hasViews }: Language): Token[] {
  const ends = bracketEnds(tokens);
  let skipTo = -1;
  return tokens.filter((token, at) => {
    if (at <= skipTo) return false;
    const [previous, next] = [tokens[at - 1], tokens[at + 1]];
    skipTo = endOfNote(tokens, at, ends) ?? skipTo;
    const isStyle = hasViews && isMark(previous, "(", ",") && isMark(next, ":", "=") && STYLES.test(token.text);
    if (isStyle) skipTo = endOfArgument(tokens, at, ends);
    if (token.text === "StyleSheet" && tokens[at + 2]?.text === "create") skipTo = ends.get(at + 3) ?? skipTo;
    const isChained = isMark(token, ".") && (closes(previous) || previous?.text === "Modifier");
    const end = isChained && isMark(tokens[at + 2], "(") ? ends.get(at + 2) : undefined;
    if (end !== undefined && DECORATES.test(snakeCase(next))) skipTo = end;
    return at > skipTo;
  });
}

/** Replaces the text of labels, messages, class names, colours and versions by the placeholders in it. */
export function withoutWording(tokens: readonly Token[], { lines }: Language): Token[] {
  const outer: Scope[] = [];
  let scope: Scope = { callee: "", isSubscript: false, isLooks: false };
  return tokens.map((token, at) => {
    const [previous, next] = [tokens[at - 1], tokens[at + 1]];
    const beginsStatement =
      token.gap === "\n" && token.kind === "word" && (previous?.kind !== "mark" || closes(previous));
    if (
      beginsStatement ||
      isMark(token, ",", ";", LINE_END) ||
      token.kind === "attribute" ||
      (lines === "commands" && isMark(token, "|"))
    )
      scope.target = undefined;
    const isNamed = lines === "commands" || token.kind === "attribute" || isMark(next, "=", ":", ":=", "<-");
    if (isNamed && token.kind !== "mark") scope.target ||= snakeCase(token);
    const isLooks = scope.isLooks || LOOKS.test(scope.target ?? "");
    if (opens(token)) {
      const callee = token.text === "(" ? snakeCase(isMark(previous, "!") ? tokens[at - 2] : previous) : "";
      const isSubscript = token.text === "[" && token.gap === "" && (previous?.kind === "word" || closes(previous));
      outer.push(scope);
      scope = { callee, isSubscript, isLooks: isLooks || LOOKS.test(callee) };
    }
    if (closes(token)) scope = outer.pop() ?? scope;
    if (token.kind !== "string") return isLooks && /^\d/.test(token.text) ? { ...token, text: "…" } : token;
    const isKey = scope.isSubscript || (isMark(next, ":", "=>", "->") && !isMark(previous, "?"));
    const isCompared =
      [...COMPARES, "case", "when"].includes(previous?.text ?? "") || COMPARES.includes(next?.text ?? "");
    const tag = previous?.kind === "word" && token.gap === "" ? snakeCase(previous) : undefined;
    const { content } = partsOfString(token.text);
    if (isKey || isCompared) return token;
    const isBlankLine = content === "" && isMark(previous, ",") && isMark(next, ",") && scope.callee === "";
    const isText =
      isLooks ||
      isBlankLine ||
      (tag
        ? LOOKS.test(tag) || tokens[at - 3]?.text === "styled"
        : isWording(content.slice(0, SAMPLE), scope.target || scope.callee));
    return isText ? { ...token, text: `…${content.match(PLACEHOLDER)?.join("") ?? ""}` } : token;
  });
}
