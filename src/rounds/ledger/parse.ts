import { splitLines } from "../../system/encoding.ts";
import { oneLine } from "../../system/wording.ts";
import { type Line, type Markdown, readMarkdown } from "../markdown.ts";
import { acceptanceCommand } from "./acceptance-command.ts";
import { type CardHead, looksLikeCard, readCardHead } from "./card-line.ts";
import { readDirectives } from "./directives.ts";
import { readFields, statedValue, unescapeMarkup } from "./fields.ts";
import type { Card, Ledger, LineFinding } from "./ledger.ts";

interface Draft {
  readonly head: CardHead;
  readonly line: Line;
  readonly continuation: Line[];
}

function finishCard({ head, line, continuation }: Draft, label: string | undefined, position: number): Card {
  const body = line.text.slice(head.titleStart);
  const fields = readFields(body, continuation);
  // In 邮箱验证：… the field's name is also the end of a word of the title.
  const titleEnd = fields.find(({ start }) => start > 0 && !/\p{L}/u.test(body.charAt(start)))?.start;
  const title = body.slice(0, titleEnd).trim();
  // In `**3. Date filter**` the label took the opening mark with it.
  const boldFromLabel = line.text.slice(head.markEnd, head.titleStart).split("**").length === 2;
  return {
    id: label ?? String(position),
    labelled: label !== undefined,
    state: head.state,
    text: unescapeMarkup(boldFromLabel ? title.replace("**", "") : title),
    acceptance: acceptanceCommand(fields),
    evidence: statedValue("evidence", fields, body.length),
    reason: statedValue("deferred", fields, body.length),
    line,
    continuation,
  };
}

function finishCards(drafts: readonly Draft[]): Card[] {
  // Markdown lets every item be `1.`, and lets each list start again. Such numbers name nothing.
  const numbers = drafts.flatMap(({ head }) => (head.label === undefined && head.listNumber) || []);
  const numbersAreLabels = new Set(numbers).size === numbers.length;
  return drafts.map((draft, index) =>
    finishCard(draft, draft.head.label ?? (numbersAreLabels ? draft.head.listNumber : undefined), index + 1),
  );
}

function swallowedCards(source: string, { unclosed }: Markdown): LineFinding[] {
  if (!unclosed || !splitLines(source.slice(unclosed.line.offset)).some(readCardHead)) return [];
  return [
    { line: unclosed.line.number, message: `this ${unclosed.what} is never closed, and hides the cards below it` },
  ];
}

function howToFix(text: string): string {
  return text.includes("\0")
    ? "it was appended as UTF-16, as `>>` does in Windows PowerShell, so type it again in an editor"
    : 'start it with "- [ ] "';
}

function parsePlain(source: string): Ledger {
  const markdown = readMarkdown(source);
  const drafts: Draft[] = [];
  const loose: Line[] = [];
  const unreadable: LineFinding[] = [];
  let above: Draft | undefined;
  for (const line of markdown.lines) {
    if (line.text.trim() === "") continue;
    const head = line.fenced ? undefined : readCardHead(line.text);
    if (head) {
      above = { head, line, continuation: [] };
      drafts.push(above);
    } else if (!line.fenced && looksLikeCard(line.text)) {
      const message = `"${oneLine(line.text, 60)}" looks like a card but cannot be read; ${howToFix(line.text)}`;
      unreadable.push({ line: line.number, message });
      above = undefined;
    } else if (above && /\s/.test(source.charAt(line.offset))) {
      above.continuation.push(line);
    } else {
      if (!line.fenced) loose.push(line);
      above = undefined;
    }
  }
  return {
    cards: finishCards(drafts),
    unreadable: [...unreadable, ...swallowedCards(source, markdown)],
    ...readDirectives(loose),
  };
}

/** One edit reads the same text several times, which adds up in a ledger of thousands of cards. */
let latest: { readonly source: string; readonly ledger: Ledger } | undefined;

/** The lines' offsets count without colour codes. */
export function parseLedger(source: string): Ledger {
  if (latest?.source !== source) latest = { source, ledger: parsePlain(withoutColours(source)) };
  return latest.ledger;
}

// A card pasted from a terminal can bring its colour codes along. A ledger is read without them, and edited around them.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character
const COLOUR_CODE = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;

export function withoutColours(source: string): string {
  return source.includes("\x1b") ? source.replace(COLOUR_CODE, "") : source;
}

function offsetAmidColours(source: string, plainOffset: number): number {
  let offset = plainOffset;
  for (const { 0: code, index } of source.matchAll(COLOUR_CODE)) {
    if (index >= offset) break;
    offset += code.length;
  }
  return offset;
}

/** Replaces a range that is counted without colour codes. Codes inside it stay, so that none loses its partner. */
export function splice(source: string, start: number, end: number, text: string): string {
  const [from, to] = [offsetAmidColours(source, start), offsetAmidColours(source, end)];
  const codes = source.slice(from, to).match(COLOUR_CODE) ?? [];
  return source.slice(0, from) + codes.join("") + text + source.slice(to);
}
