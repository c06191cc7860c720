import type { Handlers } from "../project/rule.ts";
import { defineStream, type Entry } from "../project/state/journal.ts";
import { hookCalls } from "../project/state/streams.ts";
import { changesBetween } from "../snapshots/changes.ts";
import { turns } from "../snapshots/turns.ts";
import { statOf } from "../system/files.ts";
import { listOf, object, text } from "../system/shape.ts";

/** In a session's journal: files that changed while it was idle, relative to the root. The agent's next edit hides that. */
export const outsideEdits = defineStream("outside-edits", object({ root: text, paths: listOf(text) }));

/** Whether a session was waiting for a prompt at that time, going by its hook calls, oldest first. */
export function wasIdle(time: number, calls: readonly Entry<{ event: string }>[]): boolean {
  const next = calls.findIndex(({ at }) => at > time);
  // A prompt that is typed while a tool runs arrives before the tool has ended.
  return (
    /^(UserPromptSubmit|Session(Start|End))$/.test(calls[next]?.event ?? "") && calls[next - 1]?.event !== "PreToolUse"
  );
}

export default {
  UserPromptSubmit(_event, { journal }) {
    const [latest, earlier] = journal.newestFirst(turns).take(2).toArray();
    const [from, to] = [earlier?.snapshot, latest?.snapshot];
    if (!earlier || !from || from.root !== to?.root || from.tree === to.tree) return undefined;
    const calls = journal.since(hookCalls, earlier.at);
    const paths = (changesBetween(to.root, from.tree, to.tree) ?? [])
      .map(({ path }) => path)
      .filter((path) => wasIdle(statOf(`${to.root}/${path}`)?.mtimeMs ?? Number.POSITIVE_INFINITY, calls));
    if (paths.length > 0) journal.append(outsideEdits, { root: to.root, paths });
    return undefined;
  },
} satisfies Handlers;
