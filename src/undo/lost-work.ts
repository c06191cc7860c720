import { basename, isAbsolute } from "node:path";
import { reaches, writesSince } from "../checks/receipts/written.ts";
import { typedRequests } from "../memory/compaction/requests.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { sessionsSince } from "../project/state/sessions.ts";
import { notify } from "../project/verdict.ts";
import { keptSnapshots, recordedPath } from "../snapshots/edit-records.ts";
import { edits } from "../snapshots/edits.ts";
import { enteredFrom } from "../snapshots/entered.ts";
import type { Kept, KeptFile } from "../snapshots/records.ts";
import { currentSnapshot } from "../snapshots/snapshot.ts";
import { SnapshotStore } from "../snapshots/store.ts";
import { filesAt } from "../snapshots/trees.ts";
import { currentTurn, type Turn, turns } from "../snapshots/turns.ts";
import { SECOND } from "../system/clock.ts";
import { isFolder } from "../system/files.ts";

import { shellQuote } from "../system/shell.ts";
import { counted, listedPaths } from "../system/wording.ts";
import { presentOf } from "./choose.ts";
import { type Loss, lossesIn } from "./losses.ts";
import { UndoPlanner } from "./plan.ts";
import { removals } from "./removals.ts";

const MOST_PATHS_IN_COMMAND = 4;
const MOST_COMMANDS = 3;
const BUDGET_MS = 10 * SECOND;
const ASKS_TO_REMOVE =
  /\b(?:delete|remove|rm|revert|roll\s?back|roll \w+ back|undo|discard|drop|reset|scrap|ditch|get rid|throw \w* ?away|start (?:over|again))\b|删|撤销|回滚|还原/i;
/** The cause of a snapshot that the guard took because it saw what the command does. */
const OPEN_DISCARD = /\bgit\b.*\b(?:checkout|restore|reset|clean|rm)\b|\b(?:rm|Remove-Item)\b/;

interface Found extends Loss {
  readonly kept: Kept;
}

/** The snapshots of a turn, oldest first. */
function snapshotsOf(turn: Turn, store: SnapshotStore): Kept[] {
  const snapshots: Kept[] = [];
  for (const kept of keptSnapshots(store)) {
    const { id, at } = kept.beforeEdits ?? kept;
    if (at < turn.at && id !== turn.undoId) {
      // Edits in a repository that the turn has no snapshot of belong to an older one.
      if (kept.at >= turn.at) snapshots.push(kept);
      break;
    }
    snapshots.push(kept);
  }
  return snapshots.reverse();
}

/** For each lost file, its version from before the turn if that is lost, and else the agent's last. */
function lossesOf(turn: Turn, snapshots: readonly Kept[], store: SnapshotStore, context: RuleContext): Found[] {
  const { project, config, journal } = context;
  if (snapshots.length === 0) return [];
  const present = (store.root === project.gitRoot && currentSnapshot(context)) || presentOf(store, config);
  const journals = [journal, ...sessionsSince(turn.at).map((session) => session.journal)];
  const since = { time: turn.at, present, writes: journals.flatMap((each) => writesSince(each, turn.at)) };
  const planner = new UndoPlanner(store, present);
  const lossesAmong = (kept: Kept, paths?: ReadonlySet<string>): Found[] => {
    if (paths?.size === 0) return [];
    const plan = planner.plan(kept);
    const part = paths && { ...plan, restore: plan.restore.filter(({ path }) => paths.has(path)), unrestorable: [] };
    return lossesIn(part ?? plan, since).map((loss) => ({ ...loss, kept }));
  };
  // Of a later snapshot only the files that were named count: the rest of what is new in it is the output of programs.
  const firstOfEach = (some: readonly Kept[], filesOf: (kept: Kept) => readonly KeptFile[]): Found[] => {
    const judged = new Set<string>();
    return some.flatMap((kept) => {
      const fresh = new Set(filesOf(kept).flatMap(({ path, onlyIfGone }) => (onlyIfGone ? [] : path))).difference(
        judged,
      );
      for (const path of fresh) judged.add(path);
      return lossesAmong(kept, fresh);
    });
  };
  const [start, ...beforeCommands] = snapshots.filter(({ beforeEdits }) => !beforeEdits);
  const found = [
    ...(start ? lossesAmong(start) : []),
    ...firstOfEach(beforeCommands, ({ files }) => files),
    ...firstOfEach(snapshots.filter(({ beforeEdits }) => beforeEdits).reverse(), ({ written }) => written?.files ?? []),
  ];
  // What was too large at the prompt may have been copied before the command that took it.
  const later = found.some(({ id }) => !id) ? planner.plans(snapshots) : [];
  const copies = new Map(later.flatMap(({ kept, restore }) => restore.map(({ path, id }) => [path, { id, kept }])));
  return found.map((loss) => (loss.id ? loss : { ...loss, ...copies.get(loss.path) }));
}

/** Of some lost files, those that held no uncommitted work yet when the session began. */
function newInSession(losses: readonly Found[], store: SnapshotStore, { journal }: RuleContext): Set<string> {
  const firstId = journal.since(turns, 0)[0]?.undoId;
  const first = keptSnapshots(store).find(({ id }) => id === firstId);
  if (first?.v !== 2) return new Set();
  const inside = losses.filter(({ path, kept }) => kept.snapshot.root === store.root && !isAbsolute(path));
  const paths = inside.map(({ path }) => path);
  const old = [first.uncommitted ?? [], first.ignored ?? []].flat().map((tree) => filesAt(store, tree, paths));
  return new Set(inside.filter(({ path }) => !old.some((files) => files.has(path))).map(({ absolute }) => absolute));
}

/** Leaves out what the user asked to have removed, and what the session made and then removed or rewrote by name. */
function unintended(
  losses: readonly Found[],
  turn: Turn,
  sawDiscard: boolean,
  recent: ReadonlySet<string>,
  { journal }: RuleContext,
): Found[] {
  const request = journal
    .since(typedRequests, turn.at)
    .map(({ text }) => text)
    .join("\n");
  const isAsked = ASKS_TO_REMOVE.test(request);
  const named = journal.since(removals, turn.at).flatMap(({ paths }) => paths);
  const writes = Map.groupBy(
    writesSince(journal, 0).filter(({ observed }) => !observed),
    ({ path }) => path,
  );
  const created = new Set(journal.since(edits, 0).flatMap(({ path, created }) => (created ? path : [])));
  return losses.filter(({ absolute, kept, stash }) => {
    if (stash) return !kept.beforeEdits && !/stash/i.test(request);
    const isNamed = named.some((path) => reaches({ path }, absolute));
    const own = writes.get(absolute) ?? [];
    const earlier = own.filter(({ at }) => at < kept.at);
    if (isNamed && (kept.beforeEdits || earlier.length > 0 || recent.has(absolute))) return false;
    const madeItself = created.has(absolute) || earlier.some(({ byEditTool }) => !byEditTool);
    if (madeItself && own.length > earlier.length && !kept.beforeEdits) return false;
    return !(isAsked && (isNamed || sawDiscard || request.includes(basename(absolute))));
  });
}

/** Named paths keep the rest of the turn's work. They are read from the folder that the user stands in. */
function undoCommand(id: string, losses: readonly Found[], from: string): string {
  const spelled = (path: string): string => recordedPath(from, path);
  const paths = losses.map(({ absolute }) => spelled(absolute));
  // A folder will do for its files if it is gone altogether.
  const topOf = (path: string): string => {
    const top = path.slice(0, path.indexOf("/") + 1);
    return top.length > 1 && !isFolder(`${from}/${top}`) ? top : path;
  };
  const named = paths.length <= MOST_PATHS_IN_COMMAND ? paths : [...new Set(paths.map(topOf))];
  return ["fable undo", id, ...(named.length <= MOST_PATHS_IN_COMMAND ? ["--", ...named.map(shellQuote)] : [])].join(
    " ",
  );
}

function noticeOf(losses: readonly Found[], from: string): string {
  const filesOf = (some: readonly Found[]): string =>
    `${counted(some.length, "file")} (${listedPaths(
      some.map(({ absolute }) => recordedPath(from, absolute)),
      3,
    )})`;
  const [stashed, removed] = [losses.filter(({ stash }) => stash), losses.filter(({ stash }) => !stash)];
  const copied = Map.groupBy(
    removed.filter(({ id }) => id),
    ({ kept }) => kept.id,
  );
  const commands = Array.from(copied, ([id, some]) => undoCommand(id, some, from)).slice(0, MOST_COMMANDS);
  const uncopied = removed.filter(({ id }) => !id);
  return [
    removed.length > 0 && `This turn removed uncommitted work in ${filesOf(removed)}.`,
    uncopied.length > 0 && `Too large for a snapshot, so undo cannot bring it back: ${filesOf(uncopied)}.`,
    commands.length > 0 && `To bring it back: ${commands.join(" && ")}`,
    stashed.length > 0 &&
      `${removed.length > 0 ? "\n" : ""}This turn stashed uncommitted work in ${filesOf(stashed)} and left it there. To bring it back: git stash pop ${shellQuote(stashed[0]?.stash ?? "")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export default {
  Stop(_event, context) {
    const { project, journal } = context;
    const turn = currentTurn(journal);
    if (!turn) return undefined;
    const open = (root: string): SnapshotStore => new SnapshotStore(root, BUDGET_MS, "read-only");
    const start = open(turn.snapshot?.root ?? project.gitRoot ?? project.root);
    const others = new Set([project.gitRoot ?? project.root, ...enteredFrom(start.directory)]);
    const stores = [start, ...[...others].filter((root) => root !== start.root && isFolder(root)).map(open)];
    const snapshots = stores.map((store) => snapshotsOf(turn, store));
    const all = stores.flatMap((store, at) => lossesOf(turn, snapshots[at] ?? [], store, context));
    if (all.length === 0) return undefined;
    const sawDiscard = snapshots.flat().some(({ cause }) => OPEN_DISCARD.test(cause));
    const distinct = [...Map.groupBy(all, ({ absolute }) => absolute).values()].flatMap((same) => same.slice(0, 1));
    const losses = unintended(distinct, turn, sawDiscard, newInSession(distinct, start, context), context);
    const key = `lost ${turn.at} ${losses.map(({ absolute }) => absolute).join("\0")}`;
    return losses.length > 0 && journal.firstTime(key) ? notify(noticeOf(losses, start.root)) : undefined;
  },
} satisfies Handlers;
