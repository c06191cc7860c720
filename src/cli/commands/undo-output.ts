import { resolve } from "node:path";
import { recordedPath } from "../../snapshots/edit-records.ts";
import type { Kept } from "../../snapshots/records.ts";
import { localTime } from "../../system/clock.ts";
import { counted, listed, listedPaths, oneLine } from "../../system/wording.ts";
import type { UndoPlan } from "../../undo/plan.ts";
import { columns, paint } from "../kit/output.ts";

const MOST_ROWS = 40;

/** A path of a plan, from the root of the project that the user stands in. */
function shown({ store }: UndoPlan, path: string, root: string): string {
  return store.root === root ? path : recordedPath(root, resolve(store.root, path));
}

function changedPaths({ restore, created, unrestorable }: UndoPlan): string[] {
  return [...[...restore, ...unrestorable].map(({ path }) => path), ...created];
}

/** The `--json` form of one snapshot, compared with the present files. */
export function planJson(plan: UndoPlan): Record<string, unknown> {
  const { id, at, cause, snapshot } = plan.kept;
  return {
    id,
    time: new Date(at).toISOString(),
    cause,
    root: snapshot.root,
    head: snapshot.head ?? null,
    branch: snapshot.branch ?? null,
    incomplete: plan.incomplete,
    restore: plan.restore.map(({ path }) => path),
    created: plan.created,
    unrestorable: plan.unrestorable,
  };
}

function cellsOf({ id, at, cause, snapshot: { branch, head } }: Kept): string[] {
  const commit = branch || head ? `${oneLine(branch ?? "detached", 30)}@${head?.slice(0, 7) ?? "unborn"}` : "-";
  return [id, localTime(at), commit, oneLine(cause, 50)];
}

export function snapshotTable(plans: readonly UndoPlan[], older: readonly Kept[], root: string): string {
  const rows = plans.map((plan) => {
    const changed = changedPaths(plan).map((path) => shown(plan, path, root));
    const since =
      changed.length === 0 ? paint.dim("nothing") : `${counted(changed.length, "file")}: ${listedPaths(changed, 3)}`;
    return [...cellsOf(plan.kept), plan.incomplete ? paint.bad("incomplete") : since];
  });
  const uncompared = older.map((kept) => [...cellsOf(kept), paint.dim("see --dry-run")]);
  return columns([["ID", "TIME", "HEAD", "CAUSE", "CHANGED SINCE"].map(paint.dim), ...rows, ...uncompared]);
}

export function preview(plan: UndoPlan, root: string): string {
  const { kept, restore, created, unrestorable } = plan;
  const name = (path: string): string => oneLine(shown(plan, path, root));
  const capped = (rows: string[][]): string[][] =>
    rows.length > MOST_ROWS ? [...rows.slice(0, MOST_ROWS), ["", `and ${rows.length - MOST_ROWS} more`]] : rows;
  const rows = [
    ...capped(
      restore.map(({ path, missingNow }) => [paint.good(missingNow ? "  bring back" : "  overwrite"), name(path)]),
    ),
    ...capped(
      unrestorable.map(({ path, reason }) => [paint.bad("  cannot restore"), `${name(path)}: ${oneLine(reason, 300)}`]),
    ),
    ...capped(created.map((path) => [paint.dim("  leave alone"), `${name(path)} (created since)`])),
  ];
  return `Snapshot ${kept.id}, ${localTime(kept.at)}, ${oneLine(kept.cause)}\n${columns(rows)}`.trimEnd();
}

/** Empty where files could have been restored and were not. */
export function outcome(plan: UndoPlan | undefined, undoneBy: string | undefined, paths: readonly string[]): string {
  if (!plan?.restore.length) {
    const where = paths.length > 0 ? ` in ${listed(paths)}` : "";
    const byName =
      "\nAn ignored file that a program changed, such as a database, is rolled back by name: fable undo -- PATH";
    return `Nothing to bring back${where}. \`fable undo --list\` shows every snapshot.${where ? "" : byName}`;
  }
  if (!undoneBy) return "";
  const overwrote = plan.restore.some(({ missingNow }) => !missingNow);
  const wayBack = overwrote ? `To get back what was overwritten: fable undo ${undoneBy}` : "Nothing was overwritten.";
  return `Restored ${counted(plan.restore.length, "file")}. ${wayBack}`;
}
