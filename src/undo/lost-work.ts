import { join } from "node:path";
import { writesSince } from "../checks/receipts/written.ts";
import { openedFolder } from "../clients/index.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { sessionsSince } from "../project/state/sessions.ts";
import { notify } from "../project/verdict.ts";
import { keptSnapshots, recordedPath } from "../snapshots/edit-records.ts";
import { enteredFrom } from "../snapshots/entered.ts";
import type { Kept, KeptFile } from "../snapshots/records.ts";
import { currentSnapshot } from "../snapshots/snapshot.ts";
import { SnapshotStore, writePrivately } from "../snapshots/store.ts";
import { currentTurn, type Turn } from "../snapshots/turns.ts";
import { SECOND } from "../system/clock.ts";
import { isFolder, readTail } from "../system/files.ts";
import { isWithin, realPath } from "../system/paths.ts";
import { asShape, type Infer, listOf, number, object, parseJson, text } from "../system/shape.ts";
import { shellQuote } from "../system/shell.ts";
import { counted, listedPaths } from "../system/wording.ts";
import { presentOf } from "./choose.ts";
import { unintended } from "./intent.ts";
import { type Loss, lossesIn } from "./losses.ts";
import { UndoPlanner } from "./plan.ts";

/** What the last notice told of. Its files may lie in several snapshots, and plain `fable undo` brings back all. */
const TOLD_FILE = "told.json";
const LARGEST = 16 * 1024 * 1024;
/** `path` is as the snapshot `id` spells it. */
const toldShape = object({ at: number, files: listOf(object({ id: text, path: text })) });

type Told = Infer<typeof toldShape>;

function noteTold(store: string, files: Told["files"]): void {
  writePrivately(join(store, TOLD_FILE), JSON.stringify({ at: Date.now(), files }));
}

export function lastTold(store: string): Told | undefined {
  return asShape(toldShape, parseJson(readTail(join(store, TOLD_FILE), LARGEST) ?? ""));
}

const MOST_PATHS_IN_COMMAND = 4;
const MOST_COMMANDS = 3;
const BUDGET_MS = 10 * SECOND;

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
function lossesOf(turn: Turn, snapshots: readonly Kept[], store: SnapshotStore, context: RuleContext): Loss[] {
  const { project, config, journal } = context;
  if (snapshots.length === 0) return [];
  const present = (store.root === project.gitRoot && currentSnapshot(context)) || presentOf(store, config);
  const journals = [journal, ...sessionsSince(turn.at).map((session) => session.journal)];
  const since = { time: turn.at, present, writes: journals.flatMap((each) => writesSince(each, turn.at)) };
  const planner = new UndoPlanner(store, present);
  const lossesAmong = (kept: Kept, paths?: ReadonlySet<string>): Loss[] => {
    if (paths?.size === 0) return [];
    const plan = planner.plan(kept);
    const part = paths && { ...plan, restore: plan.restore.filter(({ path }) => paths.has(path)), unrestorable: [] };
    return lossesIn(part ?? plan, since);
  };
  // Of a later snapshot only the files that were named count: the rest of what is new in it is the output of programs.
  const firstOfEach = (some: readonly Kept[], filesOf: (kept: Kept) => readonly KeptFile[]): Loss[] => {
    const judged = new Set<string>();
    return some.flatMap((kept) => {
      const files = filesOf(kept).filter(({ path, onlyIfGone }) => !onlyIfGone && !judged.has(path));
      const fresh = new Set(files.map(({ path }) => path));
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

/** Named paths keep the rest of the turn's work. They are read from the folder that the user stands in. */
function undoCommand(id: string, losses: readonly Loss[], from: string): string {
  const spelled = (path: string): string => recordedPath(from, path);
  const paths = losses.map(({ absolute }) => spelled(absolute));
  // A folder will do for its files if it is gone altogether.
  const topOf = (path: string): string => {
    const top = path.slice(0, path.indexOf("/") + 1);
    return top.length > 1 && !isFolder(`${from}/${top}`) ? top : path;
  };
  const named = paths.length <= MOST_PATHS_IN_COMMAND ? paths : [...new Set(paths.map(topOf))];
  return `fable undo ${id}${named.length <= MOST_PATHS_IN_COMMAND ? ` -- ${named.map(shellQuote).join(" ")}` : ""}`;
}

/** The user's terminal stands in the folder that the session was opened in, and the snapshots are found from within `root`. */
function noticeOf(losses: readonly Loss[], opened: string, root: string): string {
  const from = isWithin(opened, root) ? opened : root;
  const goThere = from === opened ? "" : `cd ${shellQuote(root)} && `;
  const filesOf = (some: readonly Loss[]): string => {
    const paths = some.map(({ absolute }) => recordedPath(from, absolute));
    return `${counted(paths.length, "file")} (${listedPaths(paths, 3)})`;
  };
  const [stashed, removed] = [losses.filter(({ stash }) => stash), losses.filter(({ stash }) => !stash)];
  const [copied, uncopied] = [removed.filter(({ id }) => id), removed.filter(({ id }) => !id)];
  const bySnapshot = Map.groupBy(copied, ({ kept }) => kept.id);
  const commands = Array.from(bySnapshot, ([id, some]) => undoCommand(id, some, from));
  const way = commands.length > MOST_COMMANDS ? "fable undo" : commands.join(" && ");
  const ofRemoved = [
    removed.length > 0 ? `This turn removed uncommitted work in ${filesOf(removed)}.` : "",
    uncopied.length > 0 ? ` Too large for a snapshot, so undo cannot bring it back: ${filesOf(uncopied)}.` : "",
    copied.length > 0 ? ` To bring it back: ${goThere}${way}` : "",
  ];
  const stash = stashed[0]?.stash;
  const ofStashed = stash
    ? `This turn stashed uncommitted work in ${filesOf(stashed)} and left it there. To bring it back: ${goThere}git stash pop ${shellQuote(stash)}`
    : "";
  return `${ofRemoved.join("")}\n${ofStashed}`.trim();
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
    const distinct = [...Map.groupBy(all, ({ absolute }) => absolute).values()].flatMap((same) => same.slice(0, 1));
    const losses = unintended(distinct, turn, snapshots.flat(), start, journal);
    const key = `lost ${turn.at} ${losses.map(({ absolute }) => absolute).join("\0")}`;
    if (losses.length === 0 || !journal.firstTime(key)) return undefined;
    noteTold(
      start.directory,
      losses.flatMap(({ kept, path, id, stash }) => (id && !stash ? { id: kept.id, path } : [])),
    );
    return notify(noticeOf(losses, realPath(openedFolder() ?? project.cwd), start.root));
  },
} satisfies Handlers;
