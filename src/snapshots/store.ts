import { mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { now, SECOND } from "../system/clock.ts";
import { Failure } from "../system/errors.ts";
import { dotGitOf, isFolder, makePrivateDirectory, statOf } from "../system/files.ts";
import { type GitOptions, type GitResult, git } from "../system/git.ts";
import { gitLayout, repositoryConfig, submodulePaths } from "../system/git-layout.ts";
import { oneLine } from "../system/wording.ts";
import { claimStore, findStore } from "./location.ts";

/** Each of these would write into the user's `.git`, or make git refuse a file. */
const SETTINGS = ["core.splitIndex=false", "core.safecrlf=false", "core.untrackedCache=false", "index.skipHash=true"];
/** Larger files are mostly compressed already, and trying would take ten times as long as copying. */
const LARGEST_COMPRESSED = 512 * 1024;
const ZLIB_HEADER = Buffer.of(0x78, 0x01);

type ObjectType = "blob" | "tree" | "commit";

/** A path in git's own quoting, so that a separator or a line end in it stays part of it. */
function gitQuoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
}

function objectDirectories(root: string): string[] {
  const own = join(gitLayout(root).commonDirectory, "objects");
  return [own, ...submodulePaths(root).flatMap((path) => objectDirectories(join(root, path)))];
}

/** Bun deflates without zlib's frame, and loading `node:zlib` would cost more than a snapshot. */
function zlibOf(bytes: Buffer<ArrayBuffer>): Buffer {
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(Bun.hash.adler32(bytes));
  const deflated = Bun.deflateSync(bytes, { level: bytes.length > LARGEST_COMPRESSED ? 0 : 1 });
  return Buffer.concat([ZLIB_HEADER, deflated, checksum]);
}

/** Whole or not at all, but not flushed to the disk, which git spares its objects too. */
export function writePrivately(path: string, content: string | Uint8Array): void {
  const temporary = `${path}.${process.pid}`;
  if (!isFolder(dirname(path))) makePrivateDirectory(dirname(path));
  writeFileSync(temporary, content, { mode: 0o600 });
  renameSync(temporary, path);
}

/**
 * The private git objects of one folder of work. fable writes them itself, so no file can be refused or sent through a
 * filter. git reads them, together with the repository's own, to compare snapshots.
 */
export class SnapshotStore {
  readonly directory: string;
  readonly inGit: boolean;
  readonly hash: "sha1" | "sha256";
  readonly #started = performance.now();
  readonly #known = new Map<string, Buffer | undefined>();
  #env: Record<string, string> | undefined;

  /** All work on this store shares `budgetMs`. One that is read-only keeps new objects in memory, if at all. */
  constructor(
    readonly root: string,
    private readonly budgetMs: number,
    readonly access: "read-only" | "writable" = "writable",
  ) {
    this.directory = access === "writable" ? claimStore(root) : findStore(root);
    this.inGit = dotGitOf(root) !== undefined;
    this.hash = this.inGit && /objectformat\s*=\s*sha256/i.test(repositoryConfig(root)) ? "sha256" : "sha1";
  }

  /** The share of the time budget that is used up. */
  get spent(): number {
    return (performance.now() - this.#started) / this.budgetMs;
  }

  /** Throws a `Failure` that names the cause unless git succeeds. */
  git(args: readonly string[], { cwd = this.root, env, input }: Partial<GitOptions> = {}): GitResult {
    this.#env ??= this.#environment();
    const timeoutMs = (1 - this.spent) * this.budgetMs;
    const settings = SETTINGS.flatMap((value) => ["-c", value]);
    const result = git([...settings, ...args], { cwd, input, env: { ...this.#env, ...env }, timeoutMs });
    if (result.status === "ok") return result;
    if (result.status === "missing") throw new Failure(result.stderr);
    if (result.status === "timeout")
      throw new Failure(`git ${args[0]} ran past the time budget (snapshots.budgetSeconds).`);
    throw new Failure(`git ${args[0]} failed: ${oneLine(result.stderr)}`);
  }

  idOf(type: ObjectType, bytes: Uint8Array): string {
    return new Bun.CryptoHasher(this.hash).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
  }

  /** Stores its own copy even of what the repository has, whose garbage collection could take it. */
  put(type: ObjectType, bytes: Buffer): string {
    const id = this.idOf(type, bytes);
    if (type !== "blob") this.#known.set(id, bytes);
    if (!this.touch(id))
      writePrivately(this.#pathOf(id), zlibOf(Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes])));
    return id;
  }

  /** As `put`, for a file that `get` has to find in a read-only store too. */
  keep(bytes: Buffer): string {
    const id = this.put("blob", bytes);
    this.#known.set(id, bytes);
    return id;
  }

  /** Marks an object as still in use, which is what pruning goes by. False if it has to be written. */
  touch(id: string): boolean {
    if (this.access === "read-only") return true;
    if (!statOf(this.#pathOf(id))?.size) return false;
    const seconds = now() / SECOND;
    utimesSync(this.#pathOf(id), seconds, seconds);
    return true;
  }

  /** Fetches objects for `get`, with one call of git for all that only the repository has. */
  load(ids: Iterable<string>): void {
    const wanted = [...new Set(ids)].filter((id) => !this.#known.has(id));
    for (const id of wanted) this.#known.set(id, this.#readOwn(id));
    const missing = wanted.filter((id) => !this.#known.get(id));
    if (missing.length === 0 || !this.inGit) return;
    const output = this.git(["cat-file", "--batch"], { input: `${missing.join("\n")}\n` }).bytes;
    for (let at = 0; at < output.length; ) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", type, size] = output.toString("latin1", at, start - 1).split(" ");
      at = size === undefined ? start : start + Number(size) + 1;
      if (size === undefined) continue;
      this.#known.set(id, output.subarray(start, at - 1));
      // The next snapshot will need the same few trees, and then starts no git for them.
      if (type === "tree" || type === "commit") this.put(type, output.subarray(start, at - 1));
    }
  }

  /** Undefined for an object that is gone. */
  get(id: string): Buffer | undefined {
    if (!this.#known.has(id)) this.load([id]);
    return this.#known.get(id);
  }

  #pathOf(id: string): string {
    return `${this.directory}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  #readOwn(id: string): Buffer | undefined {
    try {
      const { buffer, byteOffset, length } = Bun.inflateSync(readFileSync(this.#pathOf(id)), { windowBits: 15 });
      const whole = Buffer.from(buffer, byteOffset, length);
      return length > 0 ? whole.subarray(whole.indexOf(0) + 1) : undefined;
    } catch {
      // Absent or damaged.
      return undefined;
    }
  }

  #environment(): Record<string, string> {
    const objects = join(this.directory, "objects");
    const own = { GIT_LITERAL_PATHSPECS: "1", ...(isFolder(objects) && { GIT_OBJECT_DIRECTORY: objects }) };
    if (this.inGit)
      return { ...own, GIT_ALTERNATE_OBJECT_DIRECTORIES: objectDirectories(this.root).map(gitQuoted).join(delimiter) };
    // The least that git takes for a repository.
    mkdirSync(join(this.directory, "refs"), { recursive: true });
    if (!statOf(join(this.directory, "HEAD"))) writePrivately(join(this.directory, "HEAD"), "ref: refs/heads/none\n");
    return { ...own, GIT_DIR: this.directory };
  }
}
