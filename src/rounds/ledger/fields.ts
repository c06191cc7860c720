import { isPlaceholder, isUnwritten, type Line, MASK, maskCodeSpans } from "../markdown.ts";

type FieldName = "acceptance" | "evidence" | "deferred";

/** One `name: value` of a card. Offsets are into the card's body, which starts at its title. */
export interface Field {
  readonly name: FieldName;
  /** Where the dash or bracket in front of the name starts. */
  readonly start: number;
  /** Where its value ends on that line. */
  readonly end: number;
  /** The rest of its line, up to the next field. */
  readonly value: string;
  /** The value together with the lines that it wraps onto. */
  readonly wrapped: string;
}

const NAMES = [
  "(?<acceptance>accept(?:ance(?: test| command| criteria)?)?|验收(?:命令|标准)?)",
  "(?<evidence>evidence|verified|证据|凭证|验证)",
  "deferred|搁置|推迟",
];
const FIELD = new RegExp(String.raw`(?:${NAMES.join("|")})[*_]{0,2} ?[:：](?:[*_]{1,2}(?=\s))?`, "gi");
const NEGATION = /(?:\b(?:not|no|never|without|not yet|to be) |\b(?:un|non)-|[未无没待]|没有|未经)$/i;
const SEPARATOR = /\s*(?:(?:--|[-–—|,;，；])[^\S\n]*)?(?:[(（[【][^\S\n]*)?[*_]{0,2}$/;
const LONGEST_SEPARATOR = 40;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "（": "）", "[": "]", "【": "】" };
const SHORTEST = { evidence: 6, deferred: 2 };

/** A backslash keeps these from being read as markup, here as in Markdown. */
export function escapeMarkup(text: string): string {
  return text.replace(/[`:：<>]/g, "\\$&");
}

export function unescapeMarkup(text: string): string {
  const masked = maskCodeSpans(text);
  return text.replace(/\\([`:：<>])/g, (pair, sign: string, at: number) => (masked[at] === MASK ? pair : sign));
}

/** Neither "unverified:" nor "not verified:" is evidence. As lookbehinds these tests made a large ledger slow to read. */
function standsAlone({ 0: name, index, input, groups }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(0, index - 10), index);
  const endsAWord = /^[a-z]/i.test(name) && /[a-z\d]$/i.test(before);
  return !endsAWord && !(groups?.evidence && NEGATION.test(before));
}

function separatorStart(body: string, from: number, limit: number): number {
  const start = Math.max(limit, from - LONGEST_SEPARATOR);
  return start + body.slice(start, from).search(SEPARATOR);
}

/** Drops the bracket that closes one opened before the field's name. */
function unbracketed(value: string, separator: string): string {
  const closer = CLOSERS[separator.replace(/[\s*_]/g, "").slice(-1)];
  return closer && value.endsWith(closer) ? value.slice(0, -1).trimEnd() : value;
}

export function readFields(firstLine: string, continuation: readonly Line[]): Field[] {
  const body = [firstLine, ...continuation.map(({ text }) => text)].join("\n");
  const masked = [
    maskCodeSpans(firstLine),
    ...continuation.map(({ text, fenced }) => (fenced ? MASK.repeat(text.length) : maskCodeSpans(text))),
  ].join("\n");
  const matches = [...masked.matchAll(FIELD)].filter(standsAlone);
  let previousEnd = 0;
  return matches.map((match, index) => {
    const valueStart = match.index + match[0].length;
    const start = separatorStart(body, match.index, previousEnd);
    const next = matches[index + 1];
    const rest = body.slice(valueStart, next && separatorStart(body, next.index, valueStart));
    const [own = "", ...below] = rest.split("\n");
    // A bullet or a `name:` below starts something new, unless the value has not begun yet.
    const news = own.trim() ? below.findIndex((line) => /^\s*(?:[-*+]\s|\p{L}+[:：]|$)/u.test(line)) : -1;
    const wrapped = [own, ...(news < 0 ? below : below.slice(0, news))].map((line) => line.trim()).join(" ");
    const separator = body.slice(start, match.index);
    previousEnd = valueStart;
    return {
      name: match.groups?.acceptance ? "acceptance" : match.groups?.evidence ? "evidence" : "deferred",
      start,
      end: valueStart + own.trimEnd().length,
      value: unbracketed(own.trim(), separator),
      wrapped: unbracketed(wrapped.trim(), separator),
    };
  });
}

/** Long enough, and more than a placeholder. "Later" is a reason of sorts, but no evidence. */
export function hasSubstance(name: "evidence" | "deferred", value: string): boolean {
  const isEmpty = name === "evidence" ? isUnwritten : isPlaceholder;
  return [...value.trim().slice(0, 20)].length >= SHORTEST[name] && !isEmpty(value);
}

/** The card's evidence or deferral reason. What fable writes goes last on the first line, so that place wins. */
export function statedValue(
  name: "evidence" | "deferred",
  fields: readonly Field[],
  firstLineEnd: number,
): string | undefined {
  const named = fields.filter((field) => field.name === name);
  const ordered = [...named.filter(({ end }) => end <= firstLineEnd).reverse(), ...named];
  const candidates = [...ordered.map(({ value }) => value), ...ordered.map(({ wrapped }) => wrapped)];
  const value = candidates.find((candidate) => hasSubstance(name, candidate));
  return value && unescapeMarkup(value);
}
