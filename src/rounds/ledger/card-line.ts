import { printable } from "../../system/wording.ts";
import type { CardState } from "./ledger.ts";

/** The start of a card's line, up to its title. Offsets are columns of that line. */
export interface CardHead {
  readonly state: CardState;
  /** The number of a numbered list, as in `3. [ ]`. */
  readonly listNumber: string | undefined;
  /** What is typed after the box, as in `[ ] 3a.` */
  readonly label: string | undefined;
  readonly markStart: number;
  readonly markEnd: number;
  readonly titleStart: number;
}

const BULLET = String.raw`(?:[-*+•·–—－＊＋]|[(（]?(?<number>[\d０-９]{1,9}|[a-zA-Z])[.)）．、])`;
const CARD = new RegExp(
  String.raw`^(?<lead>\s*${BULLET}\s*[\[［【])(?<mark>\s*(?:[^\s\[\]］】]\uFE0F?\s*)?)[\]］】]`,
  "u",
);
const ID = String.raw`(?:[A-Za-z]{1,4}-?)?[\d０-９]{1,9}[a-z]?(?:\.\d{1,9}[a-z]?){0,5}`;
const CARD_WORD = "(?:[Cc]ard|[Tt]ask|[Ss]tep|卡片|任务) ?";
/** A bare number is part of the title. */
const LABEL_FORMS = [
  // `3.`, `3a)`, `T-3:`, `**3.**`, `Card 3:` and `C3 - `, but not `3 - 4 retries`.
  String.raw`(?:\*\*)?(?:${CARD_WORD})?[(（#]?(${ID})(?:\*\*)?(?:[.:](?!\d)|[)）．：、]| [-–—] (?!\d))(?:\*\*(?=\s))?`,
  String.raw`\*\*(?:${CARD_WORD})?(${ID})\*\*\s`,
  String.raw`\[(${ID})\]\s`,
  String.raw`#(\d{1,9})\s`,
  String.raw`(\d{1,2}(?:\.\d{1,2}){1,5})\s`,
];
const LABEL = new RegExp(String.raw`^\s*(?:${LABEL_FORMS.join("|")})`);

const BOX = String.raw`[\[［【]\s{0,3}[xX~]?\s{0,3}[\]］】]`;
const LOOKALIKES = [
  // A box after no bullet, two bullets, a quote mark, a heading mark or a table's edge.
  new RegExp(String.raw`^[\s\d>#|*+_.)-]{0,40}${BOX}(?![(\[:])`),
  // A box with a bracket missing or doubled, or with a word for a mark.
  new RegExp(
    String.raw`^\s*${BULLET}\s*(?:\[\s?[xX~]?\s[^\]]*$|[xX~]?\]|\[${BOX}|\[\s*(?:[xX~]{2,3}|done|todo|wip|open|deferred)\s*\](?![(\[]))`,
    "i",
  ),
  // A box of another shape.
  new RegExp(
    String.raw`^\s*${BULLET}\s*(?:[(（{\[][ xX~]?[)）}]\s|[({][ xX~]?\]|\\\[[ xX~]?\\?\]|[☐☑☒⬜◻□🔲]|✅\s*\d+[.)]\s)`,
    "u",
  ),
  // A box that fills a table's cell.
  new RegExp(String.raw`^\s*\|.*\|\s{0,40}${BOX}\s{0,40}\|`),
];
/** As in "[ ] open, [x] done". */
const LEGEND = /^[\s>]*\[ \][^[\]]{1,20}\[[xX]\]/;

export function readCardHead(line: string): CardHead | undefined {
  const match = CARD.exec(line);
  if (!match) return undefined;
  const { lead = "", mark = "", number } = match.groups ?? {};
  const sign = mark.normalize("NFKC").trim().toLowerCase();
  const rest = line.slice(match[0].length);
  const isLink = sign !== "" && /^\([^\s()]*\)/.test(rest);
  if (isLink) return undefined;
  const label = LABEL.exec(rest);
  return {
    state: sign === "x" ? "done" : sign === "~" ? "deferred" : "open",
    listNumber: number?.normalize("NFKC"),
    label: label?.slice(1).find(Boolean)?.normalize("NFKC"),
    markStart: lead.length,
    markEnd: lead.length + mark.length,
    titleStart: match[0].length + (label?.[0].length ?? 0),
  };
}

/** For a line that `readCardHead` could not read. */
export function looksLikeCard(line: string): boolean {
  // Terminal escapes, zero-width marks and appended UTF-16 all hide in a line that looks right.
  const visible = printable(line).replace(/[\p{Cf}\uFFFD]/gu, "");
  if (LEGEND.test(visible)) return false;
  return readCardHead(visible) !== undefined || LOOKALIKES.some((pattern) => pattern.test(visible));
}
