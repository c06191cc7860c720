import { fablePath } from "../../project/fable-files.ts";
import type { RuleContext } from "../../project/rule.ts";
import { defineStream, type Journal } from "../../project/state/journal.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { MINUTE } from "../../system/clock.ts";
import { safeFileName } from "../../system/file-names.ts";
import { object, text } from "../../system/shape.ts";
import { LEDGER_FILE } from "../activation.ts";

/** In a session's journal: it wrote to the ledger at this path. */
export const ledgerTouches = defineStream("ledger-touches", object({ path: text }));

export function touchedAfter(journal: Journal, time: number): boolean {
  return (journal.last(ledgerTouches)?.at ?? 0) > time;
}

/** A session that was killed says no goodbye, so silence has to count as one. */
const LONGEST_SILENCE = 30 * MINUTE;

/** This session has not touched the ledger, and a live one has. */
export function isAnotherSessionsRound(sessionId: string, { project, journal }: RuleContext): boolean {
  const path = fablePath(project, LEDGER_FILE);
  const touched = (by: Journal): boolean => by.last(ledgerTouches, (touch) => touch.path === path) !== undefined;
  if (touched(journal)) return false;
  return sessionsSince(Date.now() - LONGEST_SILENCE).some(
    (other) => other.id !== safeFileName(sessionId) && other.lastEvent !== "SessionEnd" && touched(other.journal),
  );
}
