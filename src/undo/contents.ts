import { join } from "node:path";
import { INDEXES_FOLDER } from "../snapshots/keep.ts";
import type { SnapshotStore } from "../snapshots/store.ts";
import { Failure } from "../system/errors.ts";
import { nulFields } from "../system/git.ts";
import { shellQuote } from "../system/shell.ts";
import type { Restore, UndoPlan } from "./plan.ts";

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

/** Those of the committed files that have one of some attributes. */
function withAttribute({ store, restore }: UndoPlan, ...attributes: string[]): Set<string> {
  const input = restore.flatMap(({ path, source }) => (source === "committed" ? `${path}\0` : [])).join("");
  if (input === "" || !store.inGit) return new Set();
  const fields = nulFields(store.git(["check-attr", "-z", "--stdin", ...attributes], { input }).stdout);
  return new Set(fields.filter((_, at) => at % 3 === 0 && !/^(unspecified|unset)$/.test(fields[at + 2] ?? "")));
}

/** What a commit holds of such a file is a pointer or a cipher, and fable runs no filter to turn it back. */
export function withoutFiltered(plan: UndoPlan): UndoPlan {
  const filtered = withAttribute(plan, "filter");
  const source = `--source=${plan.kept.snapshot.head?.slice(0, 12)}`;
  const reasonFor = (path: string): string =>
    `it needs git's filter. Run: git restore ${source} -- ${shellQuote(path)}`;
  return {
    ...plan,
    restore: plan.restore.filter(({ path }) => !filtered.has(path)),
    unrestorable: [...plan.unrestorable, ...Array.from(filtered, (path) => ({ path, reason: reasonFor(path) }))],
  };
}

/**
 * Turns a stored object into the bytes that were on disk. A committed file may have had either line end, whatever
 * `autocrlf` says, so the length that the index recorded for it decides.
 */
function bytesOnDisk(plan: UndoPlan): (file: Restore, stored: Buffer) => Buffer {
  const { store, kept, restore } = plan;
  const sizes = sizesOnDisk(store, restore.some(({ source }) => source === "committed") ? kept.index : undefined);
  const converted = withAttribute(plan, "ident", "working-tree-encoding");
  return ({ path, id, source, isLink }, stored) => {
    if (source === "copy" || isLink || !store.inGit) return stored;
    if (!converted.has(path)) {
      if (stored.length === sizes.get(path)) return stored;
      const withCrlf = Buffer.from(stored.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
      if (withCrlf.length === sizes.get(path)) return withCrlf;
    }
    return store.git(["cat-file", "--filters", `--path=${path}`, id]).bytes;
  };
}

function incompleteSnapshot({ kept, restore }: UndoPlan): Failure {
  const whole = restore.filter(({ source }) => source === "copy").map(({ path }) => shellQuote(path));
  const wayOn =
    whole.length > 0
      ? ` Its uncommitted files have copies of their own: fable undo ${kept.id} -- ${whole.slice(0, 20).join(" ")}`
      : "";
  return new Failure(
    `Snapshot ${kept.id} is incomplete: git no longer has objects that it needs. Nothing was written.${wayOn}`,
  );
}

/** The bytes of every file to restore. Throws, before anything is written, unless all of them can be had. */
export function gatherContents(plan: UndoPlan, hasNamedPaths: boolean): Map<Restore, Buffer> {
  const { store, restore } = plan;
  if (plan.incomplete && !(hasNamedPaths && restore.length > 0)) throw incompleteSnapshot(plan);
  store.load(restore.map(({ id }) => id));
  const present = restore.filter(({ id }) => store.get(id));
  if (present.length < restore.length) throw incompleteSnapshot({ ...plan, restore: present });
  const convert = bytesOnDisk(plan);
  return new Map(restore.map((file) => [file, convert(file, store.get(file.id) as Buffer)]));
}
