import { delimiter, join } from "node:path";
import { projectStateDirectory } from "../project/state/folders.ts";
import { Failure } from "../system/errors.ts";
import { makePrivateDirectory } from "../system/files.ts";
import { type GitOptions, type GitResult, git } from "../system/git.ts";
import { gitLayout, submodulePaths } from "../system/git-layout.ts";
import { oneLine } from "../system/wording.ts";

/** Each of these would write into the user's `.git`, or make git refuse a file. */
const SETTINGS = ["core.splitIndex=false", "core.safecrlf=false", "core.untrackedCache=false", "index.skipHash=true"];

export function snapshotDirectory(root: string): string {
  return join(projectStateDirectory(root), "snapshots");
}

/** A path in git's own quoting, so that a separator or a line end in it stays part of it. */
function gitQuoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
}

function objectDirectories(root: string): string[] {
  const own = join(gitLayout(root).commonDirectory, "objects");
  return [own, ...submodulePaths(root).flatMap((path) => objectDirectories(join(root, path)))];
}

/** Runs git so that it reads the repository's objects, but writes only to fable's private folder. */
export class SnapshotStore {
  readonly directory: string;
  readonly #env: Readonly<Record<string, string>>;
  readonly #deadline: number;

  /** All git calls on this store share `budgetMs`. Only a command that the user gave may run the repository's filters. */
  constructor(
    readonly root: string,
    budgetMs: number,
    private readonly filters: "off" | "on" = "off",
  ) {
    this.directory = snapshotDirectory(root);
    this.#deadline = performance.now() + budgetMs;
    this.#env = {
      GIT_OBJECT_DIRECTORY: makePrivateDirectory(join(this.directory, "objects")),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: objectDirectories(root).map(gitQuoted).join(delimiter),
      GIT_LITERAL_PATHSPECS: "1",
    };
  }

  /** Throws a `Failure` that names the cause unless git succeeds. */
  git(args: readonly string[], { cwd = this.root, env, input }: Partial<GitOptions> = {}): GitResult {
    const options = SETTINGS.flatMap((value) => ["-c", value]);
    const timeoutMs = this.#deadline - performance.now();
    const result = git([...options, ...args], {
      cwd,
      input,
      env: { ...this.#env, ...env },
      timeoutMs,
      trusted: this.filters === "on",
    });
    if (result.status === "ok") return result;
    if (result.status === "missing") throw new Failure("git was not found on PATH.");
    if (result.status === "timeout")
      throw new Failure(`git ${args[0]} ran past the time budget (snapshots.budgetSeconds).`);
    throw new Failure(`git ${args[0]} failed: ${oneLine(result.stderr)}`);
  }

  /** Stores files as they are on disk, and returns their ids in order. */
  storeRaw(paths: readonly string[]): string[] {
    if (paths.length === 0) return [];
    // With the repository's objects out of sight, git makes a copy that the repository's garbage collection cannot take.
    const options = { input: `${paths.map(gitQuoted).join("\n")}\n`, env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: "" } };
    return this.git(["hash-object", "-w", "--no-filters", "--stdin-paths"], options).stdout.trim().split("\n");
  }
}
