import { join } from "node:path";
import { changedSince, withLogic } from "../checks/receipts/freshness.ts";
import { recentReceipts, type StoredReceipt, showsFault, wasTried } from "../checks/receipts/receipt.ts";
import { changesBetween } from "../snapshots/changes.ts";
import type { Call, StopEvent } from "./activity.ts";
import type { Work, Workspace } from "./changed-code.ts";

/** Each receipt of another snapshot costs a call of git. */
export const MOST_COMPARED = 16;
/** Comparing logic costs far more, as the source must be read. */
const MOST_READ = 3;

/** Source that only its own runtime puts to work. C, C++ and Rust are absent, as any program may load them. */
const LANGUAGES = [
  /\.py$/,
  /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  /\.rb$/,
  /\.php$/,
  /\.go$/,
  /\.(?:java|kt|scala|groovy)$/,
  /\.cs$/,
  /\.swift$/,
  /\.exs?$/,
  /\.dart$/,
];

/**
 * A program can load more than its imports show, and a shell script can start anything, so only source in a language
 * that the program nowhere reaches is ruled out.
 */
function mayReach({ kind, targets }: StoredReceipt, path: string): boolean {
  const language = LANGUAGES.find((each) => each.test(path));
  if (kind !== "run" || !language || !LANGUAGES.some((each) => each.test(targets[0] ?? ""))) return true;
  return targets.some((target) => language.test(target));
}

/** What the record of one working tree says about the code that an agent changed there. */
export class Evidence {
  /** Newest first, like every list here. */
  readonly all: readonly StoredReceipt[];
  /** The stopping agent's, from any turn. */
  readonly own: readonly StoredReceipt[];
  /** Its runs in this turn. */
  readonly attempts: readonly StoredReceipt[];
  /** Its commands and tool calls in this turn that left no receipt, but may have put the code to work. */
  readonly otherTries: readonly Call[];
  readonly strict: boolean;
  readonly #firstWrite: number;
  readonly #compared = new Map<string, readonly string[]>();

  constructor(
    readonly workspace: Workspace,
    private readonly event: StopEvent,
    { since, calls, writes }: Work,
  ) {
    this.strict = workspace.config.gate.strict;
    this.all = recentReceipts(workspace.root).filter(({ kind }) => kind !== "other");
    this.own = this.all.filter(({ session, agent, at }) => {
      if (event.name === "SubagentStop") return agent === event.agentId;
      return session === undefined ? at >= since : session === event.sessionId;
    });
    this.#firstWrite = Math.min(...writes.map(({ at }) => at), ...workspace.changed.map(workspace.changedAt));
    this.attempts = this.own.filter(({ at }) => at >= since);
    this.otherTries = this.strict ? [] : calls.filter(({ tries }) => tries).reverse();
  }

  /** All code that has changed since a run. */
  changedSince(receipt: StoredReceipt): readonly string[] {
    return this.#once("code", receipt, () => {
      const changed = this.workspace.significant(changedSince(receipt, this.workspace));
      // Agents that work side by side would otherwise keep spoiling each other's receipts.
      const isSubagent = this.event.name === "SubagentStop";
      return isSubagent ? changed.filter((path) => this.workspace.changed.includes(path)) : changed;
    });
  }

  /** The part of that which makes the run stale. */
  outdatedBy(receipt: StoredReceipt): readonly string[] {
    const changed = this.changedSince(receipt);
    return this.strict ? changed : this.#once("logic", receipt, () => withLogic(changed, receipt, this.workspace));
  }

  isFresh(receipt: StoredReceipt): boolean {
    const changed = this.changedSince(receipt);
    if (this.strict || changed.length === 0) return changed.length === 0;
    // Of many changed files, the first few mostly settle it.
    const sample = this.#once("sample", receipt, () => withLogic(changed.slice(0, MOST_READ), receipt, this.workspace));
    return sample.length === 0 && (changed.length <= MOST_READ || this.outdatedBy(receipt).length === 0);
  }

  /** Whether it ran on code without any of this turn's changes: before them, or while they were stashed. */
  lacksChanges(run: StoredReceipt): boolean {
    const { root, base, changed } = this.workspace;
    if (!this.attempts.includes(run)) return run.at < this.#firstWrite;
    const present = base && run.tree ? changesBetween(root, base, run.tree) : undefined;
    return present ? !present.some(({ path }) => changed.includes(path)) : run.at < this.#firstWrite;
  }

  /** It passed or, unless the gate is strict, ran to an end that cannot be read. */
  speaksFor(receipt: StoredReceipt): boolean {
    return this.strict ? receipt.outcome === "passed" : wasTried(receipt);
  }

  /** Whether it ran one of the changed files, as far as its imports show. */
  runsChange({ targets }: StoredReceipt): boolean {
    return this.workspace.changed.some((path) => targets.includes(join(this.workspace.root, path)));
  }

  /** The files that must be tried, and that neither a wanted run nor another try has had before it as they are now. */
  uncovered(wanted: (run: StoredReceipt) => boolean, countFailed = false): readonly string[] {
    const { changed, changedAt, toTry } = this.workspace;
    const lastTry = this.otherTries.find(({ failure }) => countFailed || failure === undefined)?.at ?? 0;
    // A run from before the turn can help only with a change that puts things back.
    const runs = this.all
      .filter(wanted)
      .filter((run, at) => at < MOST_READ || (at < MOST_COMPARED && run.at >= this.#firstWrite));
    const hasSeen = (run: StoredReceipt, path: string): boolean => {
      if (!mayReach(run, path)) return false;
      if (!this.strict) return !this.changedSince(run).includes(path);
      return (run.kind !== "run" || run.targets.length === 0 || this.runsChange(run)) && this.isFresh(run);
    };
    // Reading source comes last: it is the costly part, and most turns end on a check.
    let open = toTry(changed.filter((path) => changedAt(path) > lastTry && !runs.some((run) => hasSeen(run, path))));
    for (const run of this.strict ? [] : runs.filter(({ at }) => at >= this.#firstWrite).slice(0, MOST_READ)) {
      const outdated = withLogic(open, run, this.workspace);
      open = open.filter((path) => outdated.includes(path) || !mayReach(run, path));
    }
    return open;
  }

  /** The changed files on which nothing was tried. A run that failed is a try, but no ground for saying "it works". */
  untried(countFailed: boolean): readonly string[] {
    const counts = (receipt: StoredReceipt): boolean =>
      this.speaksFor(receipt) ||
      (!this.strict && showsFault(receipt) && (this.blamesOthers(receipt) || (countFailed && isFinished(receipt))));
    return this.uncovered(counts, countFailed);
  }

  /** A linter or type checker that finds fault only with files that this work has not touched. */
  blamesOthers({ kind, files = [] }: StoredReceipt): boolean {
    const isChanged = (printed: string): boolean => {
      const tail = `/${printed.replaceAll("\\", "/").replace(/^(?:\.{0,2}\/)+/, "")}`;
      return this.workspace.changed.some((path) => `/${path}`.endsWith(tail) || tail.endsWith(`/${path}`));
    };
    return (kind === "lint" || kind === "types") && files.length > 0 && !files.some(isChanged);
  }

  #once(what: string, receipt: StoredReceipt, find: () => readonly string[]): readonly string[] {
    const key = `${what} ${(this.workspace.tree && receipt.tree) ?? receipt.at} ${receipt.changedAfter}`;
    const found = this.#compared.get(key) ?? find();
    this.#compared.set(key, found);
    return found;
  }
}

function isFinished({ cause }: StoredReceipt): boolean {
  return cause !== "timeout";
}
