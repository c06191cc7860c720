import { git, nulFields } from "../../system/git.ts";

/** The time ran out, so what would be lost is not known. */
export class TooSlow extends Error {}

/** A file or ignored folder whose present content no commit holds. */
export interface Unsaved {
  readonly path: string;
  readonly state: "tracked" | "untracked" | "ignored";
  /** git lists an ignored folder, or another repository, as one entry. */
  readonly isFolder: boolean;
  readonly staged: boolean;
  readonly unstaged: boolean;
  readonly isNew: boolean;
  readonly inConflict: boolean;
}

/** Pathspecs as git reads them in a folder. */
export interface Scope {
  readonly cwd: string;
  readonly pathspecs: readonly string[];
}

/** An earlier command of the same line that stages, commits or stashes. */
interface Preparation extends Scope {
  readonly action: "stage" | "commit" | "stash" | "patch";
  readonly upTo: "staged" | "unstaged" | "untracked" | "ignored";
}

const REACH = ["staged", "unstaged", "untracked", "ignored"];

/** Read-only questions to one working tree, answered as they will stand after the line's earlier commands. */
export class Repository {
  preparations: Preparation[] = [];
  /** Revisions that earlier commands merge, push or name again. */
  keptRevisions: string[] = [];
  /** What earlier commands leave checked out. */
  head: string = "HEAD";
  appliedStashes: string[] = [];

  constructor(
    readonly root: string,
    private readonly deadline: number,
  ) {}

  /** Undefined when git is missing or refuses. */
  ask(args: readonly string[], cwd: string = this.root): string | undefined {
    const timeoutMs = this.deadline - performance.now();
    if (timeoutMs <= 0) throw new TooSlow();
    const result = git(args, { cwd, timeoutMs });
    if (result.status === "timeout") throw new TooSlow();
    return result.status === "ok" ? result.stdout : undefined;
  }

  lines(args: readonly string[], cwd?: string): string[] {
    return (this.ask(args, cwd) ?? "").split("\n").filter(Boolean);
  }

  isRevision(name: string): boolean {
    return this.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", name]) !== undefined;
  }

  unsaved(scope: Scope, withIgnored: boolean): Unsaved[] | undefined {
    let files = this.#status(scope, withIgnored);
    for (const step of this.preparations) {
      if (!files?.length) break;
      const named =
        step.pathspecs.length > 0 ? new Set(this.#status(step, withIgnored)?.map(({ path }) => path)) : undefined;
      files = files.flatMap((file) => (named && !named.has(file.path) ? [file] : prepared(file, step)));
    }
    return files;
  }

  #status({ cwd, pathspecs }: Scope, withIgnored: boolean): Unsaved[] | undefined {
    const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];
    const output = this.ask(
      ["status", ...options, `--ignored=${withIgnored ? "matching" : "no"}`, "--", ...pathspecs],
      cwd,
    );
    // Undoing a deletion loses nothing.
    return output === undefined
      ? undefined
      : nulFields(output).flatMap((line) => (/^[ D]{2}/.test(line) ? [] : [this.#unsaved(line)]));
  }

  #unsaved(line: string): Unsaved {
    const [index = " ", tree = " "] = line;
    const state = index === "?" ? "untracked" : index === "!" ? "ignored" : "tracked";
    return {
      path: `${this.root.replace(/\/$/, "")}/${line.slice(3).replace(/\/$/, "")}`,
      state,
      isFolder: line.endsWith("/"),
      staged: state === "tracked" && index !== " ",
      unstaged: state === "tracked" && tree !== " " && tree !== "D",
      isNew: state !== "tracked" || index === "A",
      inConflict: /^(U.|.U|AA)/.test(line),
    };
  }
}

function prepared(file: Unsaved, { action, upTo }: Preparation): Unsaved[] {
  const level = file.state !== "tracked" ? file.state : file.unstaged ? "unstaged" : "staged";
  if (REACH.indexOf(level) > REACH.indexOf(upTo)) return [file];
  return action === "stage" ? [{ ...file, state: "tracked", staged: true, unstaged: false }] : [];
}
