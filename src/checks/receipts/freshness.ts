import type { Config } from "../../project/config/config.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { changesBetween, type FileChange } from "../../snapshots/changes.ts";
import { needsCheck } from "../../snapshots/code.ts";
import { sourceModifiedSince } from "./modified.ts";
import type { StoredReceipt } from "./receipt.ts";
import { filesWrittenIn, writesSince } from "./written.ts";

/** A working tree as it stands. Its `tree` is absent outside git and past the time budget. */
export interface Present {
  readonly root: string;
  readonly tree: string | undefined;
  readonly config: Config;
}

const SCRATCH_NAME = /(?:^|\/)(?:scratch|repro|tmp|temp)(?:[-_\d][\w-]*)?(?:\.\w+)?(?:$|\/)/i;

/** Tidying away a throwaway script does not put the code that was checked in doubt. */
export function isScratch(path: string): boolean {
  return SCRATCH_NAME.test(path);
}

function fromSnapshots(changes: readonly FileChange[]): string[] {
  return changes.filter(({ path, after }) => after !== undefined || !isScratch(path)).map(({ path }) => path);
}

function fromTimes(root: string, since: number): string[] {
  const writes = sessionsSince(since).flatMap(({ journal }) => writesSince(journal, since));
  return [...filesWrittenIn(root, writes), ...sourceModifiedSince(root, since)];
}

/** The code that differs from what a receipt ran on, as paths from the root. None means that the receipt is fresh. */
export function changedSince(receipt: StoredReceipt, { root, tree, config }: Present): string[] {
  const changes = receipt.tree && tree ? changesBetween(root, receipt.tree, tree) : undefined;
  // With both snapshots and no diff, the older one has been pruned: all that is known is that they differ.
  if (receipt.tree && tree && !changes) return ["(files unknown)"];
  const paths = changes ? fromSnapshots(changes) : fromTimes(root, receipt.began ?? receipt.at);
  return [...new Set([...(receipt.changedAfter ?? []), ...paths.filter((path) => needsCheck(path, config))])];
}
