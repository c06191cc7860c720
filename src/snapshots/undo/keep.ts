import { constants, copyFileSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { RuleContext } from "../../project/rule.ts";
import { digest } from "../../system/digest.ts";
import { makePrivateDirectory, statOf } from "../../system/files.ts";
import { gitLayout } from "../../system/git-layout.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { oneLine } from "../../system/wording.ts";
import { type Capture, capture } from "../capture.ts";
import { currentSnapshot, reportSkipped, snapshotOf, withinBudget } from "../snapshot.ts";
import type { SnapshotStore } from "../store.ts";
import { type Kept, writeRecord } from "./records.ts";

export const INDEXES_FOLDER = "indexes";

function keepUserIndex(store: SnapshotStore): string | undefined {
  const original = join(gitLayout(store.root).gitDirectory, "index");
  const stats = statOf(original);
  if (!stats) return undefined;
  const name = digest(`${stats.ino} ${stats.size} ${stats.mtimeMs}`);
  const copy = join(makePrivateDirectory(join(store.directory, INDEXES_FOLDER)), name);
  if (!statOf(copy)) {
    copyFileSync(original, `${copy}.${process.pid}`, constants.COPYFILE_FICLONE);
    renameSync(`${copy}.${process.pid}`, copy);
  }
  // Pruning goes by the time of last use.
  utimesSync(copy, new Date(), new Date());
  return name;
}

/** Records a capture that began at `at`, with the raw bytes of its uncommitted files. */
export function keepCapture(store: SnapshotStore, captured: Capture, at: number, cause: string): Kept {
  const regular = captured.dirty.filter(({ stats }) => stats?.isFile());
  const ids = store.storeRaw(regular.map(({ path }) => path));
  const kept: Kept = {
    v: 1,
    id: digest(`${at} ${process.pid} ${captured.tree}`).slice(0, 7),
    at,
    cause: oneLine(redactSecrets(oneLine(cause, 1000)), 100),
    snapshot: snapshotOf(store.root, captured),
    files: regular.map(({ path, stats }, position) => ({
      path,
      id: ids[position] ?? "",
      permissions: (stats?.mode ?? 0) & 0o777,
    })),
    skipped: [...captured.skipped],
    index: keepUserIndex(store),
  };
  writeRecord(kept);
  return kept;
}

/** Takes a snapshot that `fable undo` can return to. `cause` is what its list shows, such as `before rm -rf src`. */
export function keepSnapshot(context: RuleContext, cause: string, root = context.project.gitRoot): Kept | undefined {
  const kept = withinBudget(root, context.config, (store) => {
    const at = Date.now();
    const captured = capture(store, context.config.snapshots.maxFileMiB);
    reportSkipped(captured, context);
    return keepCapture(store, captured, at, cause);
  });
  if (root === context.project.gitRoot) currentSnapshot(context, () => kept?.snapshot);
  return kept;
}
