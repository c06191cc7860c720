import type { Journal } from "../../project/state/journal.ts";
import { hookCalls } from "../../project/state/streams.ts";

/** File times come from a clock that lags by up to one tick of the system's timer. */
const CLOCK_TICK_MS = 16;
const MOST_READ = 50;

/** For the tool call that ended at a time: a moment after every earlier write, and before the file time of its own. */
export function callStart(journal: Journal, ended: number): number {
  const calls = journal
    .newestFirst(hookCalls)
    .filter(({ at }) => at <= ended)
    .take(MOST_READ)
    .toArray();
  const at = calls.findIndex(({ event }) => event === "PreToolUse" || event === "UserPromptSubmit");
  return Math.max((calls[at]?.at ?? ended) - CLOCK_TICK_MS, at < 0 ? 0 : (calls[at + 1]?.at ?? 0));
}
