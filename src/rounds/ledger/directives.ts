import { didYouMean, oneLine } from "../../system/wording.ts";
import { isPlaceholder, type Line } from "../markdown.ts";
import { unescapeMarkup } from "./fields.ts";
import { type Ledger, type LineFinding, MODES, ROUTINGS, TIERS } from "./ledger.ts";

type Directives = Pick<Ledger, "paused" | "pauseLines" | "tier" | "routing" | "mode" | "badDirectives">;

const DIRECTIVE = /^([\s>#*_+-]*)(paused|tier|routing|mode)(?![a-z\d])[*_]{0,2}(.*)$/is;
const HEADING_OR_BULLET = /#|[-+*]\s/;
const SHORTEST_REASON = 3;

export function isPauseReason(reason: string): boolean {
  return [...reason.slice(0, 10)].length >= SHORTEST_REASON && !isPlaceholder(reason);
}

/** Undefined for prose such as "Paused jobs are retried". */
function pauseReason(word: string, rest: string): string | undefined {
  const separator = /^(?:\s*[:：–—]|\s+-|-[\s-])[-–—*_]*/.exec(rest)?.[0];
  if (separator === undefined && (word !== "PAUSED" || /^[^\s-]/.test(rest))) return undefined;
  return rest.slice(separator?.length ?? 1).trim();
}

/** Reads the lines that belong to no card. Of each directive, the first valid one counts. */
export function readDirectives(lines: readonly Line[]): Directives {
  const badDirectives: LineFinding[] = [];
  const pauses: { line: Line; reason: string }[] = [];
  const settings: { line: number; word: string; value: string }[] = [];
  for (const line of lines) {
    const [, lead = "", word = "", rest = ""] = DIRECTIVE.exec(line.text) ?? [];
    const name = word.toUpperCase();
    // "## Paused: ideas for later" names a section, and must not switch the gates off.
    if (word !== name && HEADING_OR_BULLET.test(lead)) continue;
    const value = /^\s*[:：][\s*_`]*([a-z]*)/i.exec(rest)?.[1]?.toLowerCase();
    const reason = name === "PAUSED" ? pauseReason(word, rest) : undefined;
    if (reason === undefined) {
      if (value !== undefined) settings.push({ line: line.number, word, value });
    } else if (isPauseReason(reason)) pauses.push({ line, reason: unescapeMarkup(reason) });
    else badDirectives.push({ line: line.number, message: "PAUSED gives no reason, so the round is not paused" });
  }
  const chosen = <T extends string>(name: string, choices: readonly T[]): T | undefined => {
    let first: T | undefined;
    for (const { line, word, value } of settings.filter((setting) => setting.word.toUpperCase() === name)) {
      const choice = choices.find((known) => known === value);
      first ??= choice;
      // "Routing: uses the hash router" is prose, unless it is in capitals or nearly a choice.
      if (choice || (word !== name && !didYouMean(value, choices))) continue;
      badDirectives.push({
        line,
        message: `${name} must be one of ${choices.join(", ")}, not "${oneLine(value, 40)}"`,
      });
    }
    return first;
  };
  return {
    paused: pauses[0]?.reason,
    pauseLines: pauses.map(({ line }) => line),
    tier: chosen("TIER", TIERS),
    routing: chosen("ROUTING", ROUTINGS),
    mode: chosen("MODE", MODES) ?? "full",
    badDirectives,
  };
}
