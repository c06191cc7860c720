import { listed, oneLine } from "../../system/wording.ts";
import { type Card, isHollow, type Ledger } from "./ledger.ts";

export const LEDGER_PATH = ".fable/LEDGER.md";

/** `3. Date filter` */
export function cardTitle({ id, text }: Pick<Card, "id" | "text">, limit = 80): string {
  return `${id}. ${oneLine(text, limit)}`;
}

/** One indented line per item, cut off so that a ledger of any size makes a short message. */
export function cappedList<T>(items: readonly T[], show: (item: T) => string, most = 8): string {
  const lines = items.slice(0, most).map(show);
  if (items.length > most) lines.push(`and ${items.length - most} more`);
  return lines.map((line) => `  ${line}`).join("\n");
}

/** What keeps a ledger from being idle, besides its open cards. */
export function ledgerProblems({ cards, unreadable }: Ledger): string[] {
  const hollow = cards.filter(isHollow).map(({ id }) => id);
  const lines = unreadable.map(({ line }) => String(line));
  return [
    ...(hollow.length > 0 ? [`Closed without evidence or a reason: ${listed(hollow)}`] : []),
    ...(lines.length > 0 ? [`Lines that look like cards but cannot be read: ${listed(lines)}`] : []),
  ];
}
