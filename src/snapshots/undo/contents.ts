import { join } from "node:path";
import { nulFields } from "../../system/git.ts";
import type { SnapshotStore } from "../store.ts";
import { INDEXES_FOLDER } from "./keep.ts";
import type { Restore, UndoPlan } from "./plan.ts";

/** By id. An object that git no longer has is absent. */
export function readObjects(store: SnapshotStore, ids: readonly string[]): Map<string, Buffer> {
  const objects = new Map<string, Buffer>();
  const output = store.git(["cat-file", "--batch"], { input: [...new Set(ids)].map((id) => `${id}\n`).join("") }).bytes;
  for (let at = 0; at < output.length; ) {
    const bodyStart = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("utf8", at, bodyStart - 1).split(" ");
    if (size !== undefined) objects.set(id, output.subarray(bodyStart, bodyStart + Number(size)));
    at = size === undefined ? bodyStart : bodyStart + Number(size) + 1;
  }
  return objects;
}

function sizesOnDisk(store: SnapshotStore, index: string | undefined): Map<string, number> {
  if (!index) return new Map();
  try {
    const env = { GIT_INDEX_FILE: join(store.directory, INDEXES_FOLDER, index) };
    const entries = store
      .git(["ls-files", "--debug", "-z"], { env })
      .stdout.matchAll(/([^\0]*)\0[^\0]*? size: (\d+)\tflags: \w+\n/gy);
    return new Map([...entries].map(([, path = "", size]) => [path, Number(size)]));
  } catch {
    // The shared half of a split index may be gone; git's own conversion then decides.
    return new Map();
  }
}

function filteredPaths(store: SnapshotStore, paths: readonly string[]): Set<string> {
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = nulFields(
    store.git(["check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"], { input }).stdout,
  );
  return new Set(fields.filter((_, at) => at % 3 === 0 && !/^(unspecified|unset)$/.test(fields[at + 2] ?? "")));
}

/**
 * Turns a stored object into the bytes that were on disk. A committed file may have had either line end, whatever
 * `autocrlf` says, so the length that the index recorded for it decides.
 */
export function bytesOnDisk(store: SnapshotStore, plan: UndoPlan): (file: Restore, stored: Buffer) => Buffer {
  const committed = plan.restore.filter(({ kind }) => kind === "committed").map(({ path }) => path);
  const sizes = sizesOnDisk(store, plan.kept.index);
  const filtered = filteredPaths(store, committed);
  return ({ path, id, kind }, stored) => {
    if (kind !== "committed") return stored;
    if (!filtered.has(path)) {
      if (stored.length === sizes.get(path)) return stored;
      const withCrlf = Buffer.from(stored.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
      if (withCrlf.length === sizes.get(path)) return withCrlf;
    }
    return store.git(["cat-file", "--filters", `--path=${path}`, id]).bytes;
  };
}
