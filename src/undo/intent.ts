// Which losses were meant: the user asked for them, or the session tidied away what it had made itself.
import { basename, isAbsolute } from "node:path";
import { reaches, writesSince } from "../checks/receipts/written.ts";
import { typedRequests } from "../memory/compaction/requests.ts";
import type { Journal } from "../project/state/journal.ts";
import { keptSnapshots } from "../snapshots/edit-records.ts";
import { edits } from "../snapshots/edits.ts";
import { statEntry } from "../snapshots/files.ts";
import type { Kept } from "../snapshots/records.ts";
import type { SnapshotStore } from "../snapshots/store.ts";
import { filesAt } from "../snapshots/trees.ts";
import { type Turn, turns } from "../snapshots/turns.ts";
import type { Loss } from "./losses.ts";
import { removals } from "./removals.ts";

const ASKS_TO_REMOVE =
  /\b(?:delete|remove|rm|revert|roll\s?back|roll \w+ back|undo|discard|drop|reset|scrap|ditch|get rid|throw \w* ?away|start (?:over|again))\b|删|撤销|回滚|还原/i;
/** The cause of a snapshot before a command that names no file, but leaves no doubt of what it does. */
const DISCARDS_ALL = /\bgit (?:checkout|restore|reset|clean)\b/;

/** Of some lost files, those that held no uncommitted work yet when the session began. */
function newInSession(losses: readonly Loss[], store: SnapshotStore, journal: Journal): Set<string> {
  const firstId = journal.since(turns, 0)[0]?.undoId;
  const first = keptSnapshots(store).find(({ id }) => id === firstId);
  if (first?.v !== 2) return new Set();
  const inside = losses.filter(({ path, kept }) => kept.snapshot.root === store.root && !isAbsolute(path));
  const paths = inside.map(({ path }) => path);
  const old = [first.uncommitted ?? [], first.ignored ?? []].flat().map((tree) => filesAt(store, tree, paths));
  return new Set(inside.filter(({ path }) => !old.some((files) => files.has(path))).map(({ absolute }) => absolute));
}

/** `snapshots` are those of the turn, and `store` is that of the folder in which it began. */
export function unintended(
  losses: readonly Loss[],
  turn: Turn,
  snapshots: readonly Kept[],
  store: SnapshotStore,
  journal: Journal,
): Loss[] {
  const requests = journal.since(typedRequests, turn.at).map(({ text }) => text);
  const isAsked = requests.some((request) => ASKS_TO_REMOVE.test(request));
  const isMentioned = (word: string): boolean =>
    requests.some((request) => request.toLowerCase().includes(word.toLowerCase()));
  const discardedAll = snapshots.some(({ cause }) => DISCARDS_ALL.test(cause));
  const edited = journal.since(edits, 0);
  const byCommands = journal.since(removals, turn.at);
  const reverted = new Set(byCommands.flatMap(({ reverted = [] }) => reverted));
  const removed = [
    ...byCommands.flatMap(({ paths }) => paths),
    ...edited.filter(({ removed, at }) => removed && at >= turn.at).map(({ path }) => path),
  ];
  const named = writesSince(journal, 0).filter(({ observed }) => !observed);
  const writesTo = Map.groupBy(named, ({ path }) => path);
  const isNew = newInSession(losses, store, journal);

  const wasMeant = ({ absolute, kept, stash }: Loss): boolean => {
    const isAgentsVersion = kept.beforeEdits !== undefined;
    if (stash) return isAgentsVersion || isMentioned("stash");
    const wasNamed = removed.some((path) => reaches({ path }, absolute));
    if (isAsked && (wasNamed || discardedAll || (isMentioned(basename(absolute)) && !statEntry(absolute)))) return true;
    const writes = writesTo.get(absolute) ?? [];
    // What another session wrote is for its own Stop to judge.
    if (isAgentsVersion) return wasNamed || reverted.has(absolute) || writes.length === 0;
    const earlier = writes.filter(({ at }) => at < kept.at);
    if (wasNamed) return earlier.length > 0 || isNew.has(absolute);
    // A patch that "adds" a file replaces one that is there, so only a creation before the snapshot counts.
    const created = edited.some(({ path, created, at }) => created && path === absolute && at < kept.at);
    const madeItself = created || earlier.some(({ byEditTool }) => !byEditTool);
    return madeItself && writes.length > earlier.length && statEntry(absolute) !== undefined;
  };
  return losses.filter((loss) => !wasMeant(loss));
}
