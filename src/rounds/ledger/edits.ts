import { lineEndOf } from "../../system/encoding.ts";
import { Failure } from "../../system/errors.ts";
import { printable } from "../../system/wording.ts";
import { codeSpan, type Line, maskCodeSpans, readMarkdown } from "../markdown.ts";
import { readCardHead } from "./card-line.ts";
import { escapeMarkup, hasSubstance, readFields } from "./fields.ts";
import { type Card, isUnexplained, type Ledger } from "./ledger.ts";
import { parseLedger, splice, withoutColours } from "./parse.ts";

/** What `card done` wrote on an earlier run, which a later run replaces. */
const OWN_EVIDENCE = /^`.*` passed\b.* \d{4}-\d\d-\d\d \d\d:\d\d$/;

/** A line break in an argument would otherwise start a card or a directive of its own. */
export function asOneLine(text: string): string {
  return printable(text.replace(/[\r\n\u2028\u2029]+/g, " ")).trim();
}

/** The user's text as typed if it reads back as itself, else with its markup escaped. */
export function asPlainText(text: string): string {
  const [card] = parseLedger(`- [ ] 1. ${text} -- acceptance: \`true\``).cards;
  const hasMarkup = readFields(text, []).length > 0 || /<!--|-->/.test(text) || maskCodeSpans(text).includes("`");
  return card?.text === text && card.acceptance === "true" && !hasMarkup ? text : escapeMarkup(text);
}

/** One more than any id in use, so that it is never ambiguous. */
export function nextCardId({ cards }: Ledger): string {
  return String(cards.reduce((most, { id }) => Math.max(most, Number.parseInt(id, 10) || 0), cards.length) + 1);
}

export function withCardAdded(source: string, id: string, text: string, acceptance: string | undefined): string {
  const plain = withoutColours(source);
  const { unclosed, lines } = readMarkdown(plain);
  if (unclosed) {
    throw new Failure(
      `The ${unclosed.what} on line ${unclosed.line.number} of the ledger is never closed, and would hide the card.`,
    );
  }
  const lineEnd = lineEndOf(plain);
  const line = `- [ ] ${id}. ${asPlainText(text)}${acceptance ? ` -- acceptance: ${codeSpan(acceptance)}` : ""}`;
  const last = lines.at(-1);
  const finished = plain === "" || /[\r\n]$/.test(plain) ? source : source + lineEnd;
  const followsProse = last && plain.slice(last.offset).trim() && !/^\s+\S/.test(last.text) && !readCardHead(last.text);
  return finished + (followsProse ? lineEnd : "") + line + lineEnd;
}

/** Sets the card's box and states its evidence or reason, on its own line alone. `value` is already fit for the file. */
export function withCardClosed(source: string, card: Card, name: "evidence" | "deferred", value: string): string {
  const { text, offset } = card.line;
  const head = readCardHead(text);
  if (!head) throw new Error(`Line ${card.line.number} is not a card.`);
  const title = text.slice(head.titleStart);
  const fields = readFields(title, card.continuation).filter(({ end }) => end <= title.length);
  const last = fields.at(-1);
  const spent = (old: string): boolean => !hasSubstance(name, old) || OWN_EVIDENCE.test(old);
  let [start, end] = [title.trimEnd().length, title.trimEnd().length];
  // A name that ends the line has its value below, and must stay last.
  if (last?.value === "" && last.wrapped !== "") [start, end] = [last.start, last.start];
  else if (last?.name === name && /^\s+(--|—)/.test(title.slice(last.start)) && spent(last.value)) start = last.start;
  const titleOffset = offset + head.titleStart;
  const dash = /^\s*(?:[(（[【]\s*)?[*_]*\p{L}/u.test(title.slice(end)) ? " --" : "";
  const gap = /\S/.test(withoutColours(source).charAt(titleOffset + end)) ? " " : "";
  const stated = splice(source, titleOffset + start, titleOffset + end, ` -- ${name}: ${value}${dash}${gap}`);
  const closed = splice(stated, offset + head.markStart, offset + head.markEnd, name === "evidence" ? "x" : "~");
  const result = parseLedger(closed).cards.find(({ line }) => line.number === card.line.number);
  if (result && !isUnexplained(result) && result.acceptance === card.acceptance) return closed;
  throw new Failure(
    `Card ${card.id} is unchanged: an unclosed backtick or comment on line ${card.line.number} would swallow the note.`,
  );
}

function withoutLine(source: string, { offset, text }: Line): string {
  const plain = withoutColours(source);
  const end = offset + text.length;
  // Part of a comment on the line stays, as the rest of it may lie on other lines.
  if (plain.slice(offset, end) !== text)
    return splice(source, offset + text.search(/\S/), offset + text.trimEnd().length, "");
  return splice(source, offset, end + (/^(\r\n|\r|\n)/.exec(plain.slice(end, end + 2))?.[0].length ?? 0), "");
}

export function withoutPause(source: string, { pauseLines }: Ledger): string {
  return pauseLines.reduceRight(withoutLine, source);
}

/** The pause goes first, where nothing can hide it. */
export function withPause(source: string, ledger: Ledger, reason: string): string {
  const rest = withoutPause(source, ledger);
  const top = /^---\r?\n(?:[\w-]+:.*\r?\n)+---\r?\n/.exec(withoutColours(rest))?.[0].length ?? 0;
  return splice(rest, top, top, `PAUSED: ${asPlainText(reason)}${lineEndOf(withoutColours(source))}`);
}
