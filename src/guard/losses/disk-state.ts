import type { Step } from "../../programs/effect.ts";
import type { Command, Word } from "../../shell/command.ts";
import { isAtOrBelow, isBelow, resolved, tidyPath } from "../../shell/paths.ts";
import { homeDirectory, temporaryDirectory } from "../../system/paths.ts";
import type { GuardContext } from "../examine.ts";
import type { MadeThings } from "../made.ts";
import type { Objection } from "../objections.ts";
import { Copies } from "./copies.ts";
import { Repository } from "./repository.ts";
import { SessionWork } from "./session-work.ts";

/** For all the questions that one command raises. The hook's own timeout is far above it. */
const TIME_BUDGET_MS = 4000;

export const TOO_SLOW: Objection = {
  rule: "guard-loss",
  what: "delete or discard files, and there was not time to find out whether they hold uncommitted work",
  instead: "Check with `git status`, and commit or stash what it shows.",
};

/** The disk as one command line meets it, with what its earlier commands will have done by then. */
export class DiskState {
  readonly projectRoot: string;
  readonly home: string | undefined;
  readonly session: SessionWork;
  readonly deadline: number = performance.now() + TIME_BUDGET_MS;
  readonly copies: Copies = new Copies(this);
  /** Working trees that lose something, if only what git could bring back. Each gets a snapshot for `fable undo`. */
  readonly touched: Set<string> = new Set();
  /** What the present command takes that no commit holds. Each gets a copy. */
  taken: string[] = [];
  /** The `.gitignore` files that earlier commands change, with the text that they will have. */
  readonly ignoreFiles: Map<string, string> = new Map();
  /** An earlier command clones or starts a repository. */
  makesRepository: boolean = false;
  /** The targets that some command gives content. The commands of a group share the one word after its `>`. */
  readonly written: ReadonlySet<Word>;
  /** The innermost first. */
  readonly #temporaryFolders: readonly string[];
  readonly #repositories = new Map<string, Repository>();

  constructor(
    readonly steps: readonly Step[],
    readonly made: MadeThings,
    readonly context: GuardContext,
  ) {
    const home = homeDirectory();
    this.home = home && resolved(home);
    this.projectRoot = tidyPath(context.project.gitRoot ?? context.project.root);
    this.#temporaryFolders = [temporaryDirectory(), "/tmp", "/var/tmp", "/dev/shm"]
      .map(resolved)
      .filter((folder) => folder !== "/" && folder !== this.home && folder !== this.projectRoot)
      .sort((a, b) => b.length - a.length);
    this.written = new Set(
      steps.flatMap(({ effects }) => effects.flatMap((each) => (each.kind === "write" ? each.target : []))),
    );
    this.session = new SessionWork(context.journal, context.agentId);
  }

  repository(root: string): Repository {
    const repository = this.#repositories.get(root) ?? new Repository(root, this.deadline);
    this.#repositories.set(root, repository);
    return repository;
  }

  /** What a command takes is not known, which is when a snapshot is needed most. */
  touchProject(command: Command): void {
    if (command.place !== "remote") this.touched.add(this.projectRoot);
  }

  get isOutOfTime(): boolean {
    return performance.now() > this.deadline;
  }

  /** Forgets the saved work that a step cannot count on. */
  arriveAt({ command, effects }: Step): void {
    // In `git stash || git reset --hard`, the reset runs only if the stash saved nothing.
    if (command.afterFailure && effects.length > 0) {
      this.copies.forget();
      for (const repository of this.#repositories.values()) repository.preparations = [];
    }
    this.taken = [];
    this.copies.arriveAt(command);
  }

  /** Whether a path is scratch space: under a temp folder, and not in the part of it where the project or home lies. */
  isTemporary(path: string): boolean {
    const folder = this.#temporaryFolders.find((each) => isBelow(path, each));
    if (folder === undefined) return false;
    const top = `${folder}/${path.slice(folder.length + 1).split("/", 1)[0]}`;
    return !isAtOrBelow(this.projectRoot, top) && !isAtOrBelow(this.home ?? "", top);
  }

  /** As a message shows it. */
  shown(path: string): string {
    if (isBelow(path, this.projectRoot)) return path.slice(this.projectRoot.length + 1);
    return this.home && isAtOrBelow(path, this.home) ? `~${path.slice(this.home.length)}` : path;
  }
}

/** Where a git command runs. */
export interface Site {
  readonly repository: Repository;
  readonly cwd: string;
  readonly disk: DiskState;
}
