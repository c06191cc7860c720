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
interface Scope {
  readonly cwd: string;
  readonly pathspecs: readonly string[];
}

/** An earlier command of the same line that stages, commits or stashes. */
interface Preparation extends Scope {
  readonly action: "stage" | "commit" | "stash" | "patch";
  readonly upTo: "staged" | "unstaged" | "untracked" | "ignored";
}

const MOST_COMPARED_FILES = 200;
const MOST_BRANCHES = 20;
const REACH = ["staged", "unstaged", "untracked", "ignored"];

/** Read-only questions to one working tree, answered as they will stand after the line's earlier commands. */
export class Repository {
  preparations: Preparation[] = [];
  /** Revisions that earlier commands merge, push or name again. */
  keptRevisions: string[] = [];
  /** What earlier commands leave checked out. */
  head: string = "HEAD";
  readonly stashesOfThisLine: Map<string, "applied" | "popped"> = new Map();
  #hasFailed = false;

  constructor(
    readonly root: string,
    private readonly deadline: number,
  ) {}

  /** Undefined when git is missing or refuses. */
  ask(args: readonly string[], cwd: string = this.root, input?: string): string | undefined {
    const timeoutMs = this.deadline - performance.now();
    if (timeoutMs <= 0) throw new TooSlow();
    const result = git(args, { cwd, timeoutMs, input });
    if (result.status === "timeout") throw new TooSlow();
    this.#hasFailed ||= result.status !== "ok" && result.exitCode !== 1;
    return result.status === "ok" ? result.stdout : undefined;
  }

  /** Whether the questions so far went unanswered because git is missing or cannot read the repository. */
  get isUnreadable(): boolean {
    return this.#hasFailed && this.ask(["status", "--porcelain", "--untracked-files=no"]) === undefined;
  }

  lines(args: readonly string[], cwd?: string): string[] {
    return (this.ask(args, cwd) ?? "").split("\n").filter(Boolean);
  }

  isRevision(name: string): boolean {
    return this.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", name]) !== undefined;
  }

  /** Pathspecs for the files that differ across some revisions. None if they are too many for a command line. */
  changedFiles(revisions: readonly string[]): string[] {
    const files = nulFields(this.ask(["diff", "--no-renames", "--name-only", "-z", ...revisions, "--"]) ?? "");
    return files.length > MOST_COMPARED_FILES ? [] : files.map((file) => `:(literal)${file}`);
  }

  /** With one revision, the other side is the working tree. Undefined if git cannot tell. */
  differsIn(pathspecs: readonly string[], revisions: readonly string[]): boolean | undefined {
    const patch = this.ask(["diff", "--no-renames", "--patch", ...revisions, "--", ...pathspecs]);
    return patch === undefined ? undefined : patch !== "";
  }

  unsaved(scope: Scope, withIgnored: boolean): Unsaved[] | undefined {
    let files = this.#withoutCommitted(this.#status(scope, withIgnored));
    for (const step of this.preparations) {
      if (!files?.length) break;
      const named =
        step.pathspecs.length > 0 ? new Set(this.#status(step, withIgnored)?.map(({ path }) => path)) : undefined;
      files = files.flatMap((file) => (named && !named.has(file.path) ? [file] : prepared(file, step)));
    }
    return files;
  }

  /** On a fresh orphan branch every file is staged as new, although the branch that was left holds it. */
  #withoutCommitted(files: Unsaved[] | undefined): Unsaved[] | undefined {
    const isOnlyStaged = (file: Unsaved): boolean => file.isNew && file.staged && !file.unstaged;
    if (!files?.some(isOnlyStaged) || this.isRevision("HEAD")) return files;
    const tips = this.lines([
      "for-each-ref",
      "--sort=-committerdate",
      `--count=${MOST_BRANCHES}`,
      "--format=%(objectname)",
      "refs/heads",
    ]);
    return tips.reduce((left, tip) => {
      const differing = left.some(isOnlyStaged) && this.ask(["diff-index", "--cached", "--name-only", "-z", tip]);
      if (typeof differing !== "string") return left;
      const paths = new Set(nulFields(differing).map((path) => `${this.root}/${path}`));
      return left.filter((file) => !isOnlyStaged(file) || paths.has(file.path));
    }, files);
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
