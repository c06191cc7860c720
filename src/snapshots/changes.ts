import { SECOND } from "../system/clock.ts";
import { decodeText } from "../system/encoding.ts";
import { nulFields } from "../system/git.ts";
import { SnapshotStore } from "./store.ts";
import type { FileChange, TreeEntry } from "./trees.ts";

const READ_BUDGET_MS = 3 * SECOND;
const PLAIN_DIFF = ["diff-tree", "-r", "--no-renames", "--no-color"];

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

function changesIn(store: SnapshotStore, from: string, to: string): FileChange[] {
  return from === to ? [] : readRawChanges(store.git([...PLAIN_DIFF, "-z", "--end-of-options", from, to]).stdout);
}

/** Undefined when a snapshot has been pruned, or git is missing or slow. */
function read<T>(root: string, budgetMs: number, work: (store: SnapshotStore) => T): T | undefined {
  try {
    return work(new SnapshotStore(root, budgetMs));
  } catch {
    return undefined;
  }
}

/** The files that differ between two trees or commits. Undefined when that cannot be told. */
export function changesBetween(root: string, from: string, to: string): FileChange[] | undefined {
  return from === to ? [] : read(root, READ_BUDGET_MS, (store) => changesIn(store, from, to));
}

interface DiffOptions {
  /** For `git diff-tree`, such as `--binary`, `-U0` or `--numstat`. A patch by default. */
  readonly format?: readonly string[];
  readonly paths?: readonly string[];
  readonly budgetMs?: number;
}

/** A diff between two trees or commits, as bytes. A file above `snapshots.maxFileMiB` shows as a one-line stand-in. */
export function diffBetween(root: string, from: string, to: string, options: DiffOptions = {}): Buffer | undefined {
  const { format = ["-p"], paths = [], budgetMs = READ_BUDGET_MS } = options;
  return read(
    root,
    budgetMs,
    (store) => store.git([...PLAIN_DIFF, ...format, "--end-of-options", from, to, "--", ...paths]).bytes,
  );
}

export interface FileTexts {
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  /** Undefined for a deleted file. */
  readonly after: string | undefined;
}

/** Both versions of each file, from one call of git. Undefined when they cannot be read. */
export function textsOf(root: string, changes: readonly FileChange[]): FileTexts[] | undefined {
  const files = changes.filter(({ before, after }) => before?.mode !== "160000" && after?.mode !== "160000");
  if (files.length === 0) return [];
  const ids = files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat().map(({ id }) => `${id}\n`));
  return read(root, READ_BUDGET_MS, (store) => {
    const { bytes } = store.git(["cat-file", "--batch=%(objectsize)"], { input: ids.join("") });
    let at = 0;
    const next = (): string => {
      const start = bytes.indexOf("\n", at) + 1;
      const size = Number(bytes.toString("latin1", at, start));
      if (Number.isNaN(size)) throw new Error("A file of the snapshot has been pruned.");
      at = start + size + 1;
      return decodeText(bytes.subarray(start, start + size)).text;
    };
    return files.map(({ path, before, after }) => ({ path, before: before && next(), after: after && next() }));
  });
}
