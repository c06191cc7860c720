import { MINUTE, SECOND } from "../system/clock.ts";
import { decodeText } from "../system/encoding.ts";
import { nulFields } from "../system/git.ts";
import { SnapshotStore } from "./store.ts";
import { changesFromEach, type FileChange, SUBMODULE, type TreeEntry, treeOf } from "./trees.ts";

const READ_BUDGET_MS = 3 * SECOND;

export type { FileChange };

function version(mode = "", id = ""): TreeEntry | undefined {
  return Number(mode) === 0 ? undefined : { mode, id };
}

/** Reads git's `--raw -z` format. */
export function readRawChanges(output: string): FileChange[] {
  const fields = nulFields(output);
  const changes: FileChange[] = [];
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [beforeMode, afterMode, beforeId, afterId] = (fields[at] ?? "").replace(/^\s*:/, "").split(" ");
    changes.push({
      path: fields[at + 1] ?? "",
      before: version(beforeMode, beforeId),
      after: version(afterMode, afterId),
    });
  }
  return changes;
}

/** One Stop reads many times, and would wait out the whole budget each time for a git that hangs. */
const ranOutAt = new Map<string, number>();

/** Undefined when a snapshot has been pruned, or git is missing or slow. */
function read<T>(root: string, work: (store: SnapshotStore) => T): T | undefined {
  const began = Date.now();
  const budgetMs = began - (ranOutAt.get(root) ?? 0) < MINUTE ? READ_BUDGET_MS / 30 : READ_BUDGET_MS;
  try {
    return work(new SnapshotStore(root, budgetMs, "read-only"));
  } catch {
    if (Date.now() - began > READ_BUDGET_MS - SECOND) ranOutAt.set(root, Date.now());
    return undefined;
  }
}

/** The files that differ between two trees or commits. Undefined when that cannot be told. */
export function changesBetween(root: string, from: string, to: string): FileChange[] | undefined {
  if (from === to) return [];
  return read(root, (store) => {
    store.load([from, to]);
    const [changes] = changesFromEach(store, [treeOf(store, from)], treeOf(store, to)).values();
    return changes?.sort((a, b) => (a.path < b.path ? -1 : 1));
  });
}

export interface FileTexts {
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  /** Undefined for a deleted file. */
  readonly after: string | undefined;
}

/** Both versions of each file, from one call of git at most. Undefined when they cannot be read. */
export function textsOf(root: string, changes: readonly FileChange[]): FileTexts[] | undefined {
  const files = changes.filter(({ before, after }) => before?.mode !== SUBMODULE && after?.mode !== SUBMODULE);
  if (files.length === 0) return [];
  return read(root, (store) => {
    store.load(files.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat()));
    const textOf = ({ id }: TreeEntry): string => {
      const bytes = store.get(id);
      if (!bytes) throw new Error("A file of the snapshot has been pruned.");
      return decodeText(bytes).text;
    };
    return files.map(({ path, before, after }) => ({
      path,
      before: before && textOf(before),
      after: after && textOf(after),
    }));
  });
}
