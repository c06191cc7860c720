import { basename, join } from "node:path";
import { isInterpreter } from "../checks/programs.ts";
import { changedSince, UNKNOWN_FILES, withLogic } from "../checks/receipts/freshness.ts";
import { recentReceipts, type StoredReceipt, showsFault, wasTried } from "../checks/receipts/receipt.ts";
import { reaches } from "../checks/receipts/written.ts";
import { MISSED_FLOOR } from "../checks/summaries.ts";
import { changesBetween } from "../snapshots/changes.ts";
import { readTail } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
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

const DRIVES_ANOTHER = /localhost|127\.0\.0\.1|playwright|puppeteer|selenium|subprocess|child_process/;
const MOST_BYTES = 64 * 1024;

/**
 * A program can load more than its imports show, and a script can start anything or drive a browser, so only source in
 * a language that the program nowhere reaches is ruled out.
 */
function reachOf({ kind, targets }: StoredReceipt): (path: string) => boolean {
  const [script = ""] = targets;
  if (kind !== "run" || !LANGUAGES.some((each) => each.test(script))) return () => true;
  if (DRIVES_ANOTHER.test(readTail(script, MOST_BYTES) ?? "")) return () => true;
  const unreached = LANGUAGES.filter((language) => !targets.some((target) => language.test(target)));
  return (path) => !unreached.some((language) => language.test(path));
}

/** A floor that is set for the whole suite fails every run of a part of it. */
function withoutFloorOnPart(run: StoredReceipt): StoredReceipt {
  const isPart = run.targets.length + run.filters.length > 0 && run.tool !== undefined;
  return isPart && !run.failedTests && MISSED_FLOOR.test(run.line) ? { ...run, outcome: "passed" } : run;
}

const TELLS_OF_REFUSAL =
  /reject|refus|invalid|validat|\b(?:clear|helpful|error) (?:error|message)|\bexits? (?:with|1|non-?zero)/i;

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
  /** When it last left such a command running, as a server is. */
  readonly #lastStart: number;
  readonly strict: boolean;
  readonly #firstWrite: number;
  readonly #compared = new Map<string, readonly string[]>();

  constructor(
    readonly workspace: Workspace,
    private readonly event: StopEvent,
    private readonly work: Work,
  ) {
    const { since, calls, writes } = work;
    this.strict = workspace.config.gate.strict;
    const runs = recentReceipts(workspace.root).filter(({ kind }) => kind !== "other");
    this.all = this.strict ? runs : runs.map(withoutFloorOnPart);
    this.own = this.all.filter(({ session, agent, at }) => {
      if (event.name === "SubagentStop") return agent === event.agentId;
      return session === undefined ? at >= since : session === event.sessionId;
    });
    this.#firstWrite = Math.min(...writes.map(({ at }) => at), ...workspace.changed.map(workspace.changedAt));
    this.attempts = this.own.filter(({ at }) => at >= since);
    this.otherTries = this.strict ? [] : calls.filter(({ tries }) => tries).reverse();
    const leftReceipt = (call: Call, next: Call | undefined): boolean =>
      this.attempts.some(({ at }) => at >= call.at && at < (next?.at ?? Infinity));
    const started = calls.findLast((call, at) => call.mayTry && !leftReceipt(call, calls[at + 1]));
    this.#lastStart = (!this.strict && started?.at) || 0;
  }

  /** All code that has changed since a run. */
  changedSince(receipt: StoredReceipt): readonly string[] {
    return this.#once("code", receipt, () => {
      const changed = this.workspace.significant(changedSince(receipt, this.workspace));
      // Agents that work side by side would otherwise keep spoiling each other's receipts.
      const isSubagent = this.event.name === "SubagentStop";
      return isSubagent ? [...new Set(changed).intersection(new Set(this.workspace.changed))] : changed;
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
    const differing = base && run.tree ? changesBetween(root, base, run.tree) : undefined;
    const { changedAfter = [] } = run;
    if (!differing || changedAfter.includes(UNKNOWN_FILES)) return differing !== undefined || run.at < this.#firstWrite;
    const own = new Set(changed).difference(new Set(changedAfter));
    const present = differing.filter(({ path }) => own.has(path));
    if (present.some(({ before }) => before)) return false;
    // A stash leaves new files where they are.
    const added = new Set(present.map(({ path }) => path));
    return added.size === 0 || changed.some((path) => !added.has(path) && this.workspace.changedAt(path) < run.at);
  }

  /** Whether it ran code that the agent wrote only to try things: on the command line, in a new script, or elsewhere. */
  isProbe({ kind, tool, command }: StoredReceipt): boolean {
    const { root, base, tree } = this.workspace;
    const words = command.split(" ");
    if (kind === "run" && isInterpreter(basename(words[0] ?? "")) && /^\S+(?: -)?$| (?:-[cer]|--eval) /.test(command))
      return true;
    const names = (path: string): boolean => words.some((word) => basename(word) === basename(path));
    if (this.work.writes.some(({ path }) => !isWithin(path, root) && /\.\w+$/.test(path) && names(path))) return true;
    const changes = tool === undefined && base && tree ? changesBetween(root, base, tree) : undefined;
    return changes?.some(({ path, before }) => !before && names(path)) ?? false;
  }

  /** A program ended on the very exception that the message says it now raises, or refused input as it says it does. */
  raisedOnPurpose({ kind, outcome, cause, line, files }: StoredReceipt): boolean {
    const refused =
      kind === "run" && outcome === "failed" && !cause && !files?.length && /^(?:error|usage):/i.test(line);
    if (refused) return !this.strict && TELLS_OF_REFUSAL.test(this.event.lastMessage ?? "");
    const name = cause === "crash" ? /\b[A-Z]\w{1,60}(?:Error|Exception)\b/.exec(line)?.[0] : undefined;
    const says = new RegExp(`\\b(?:raises|throws|(?:now|to) (?:raise|throw))\\b[^.\\n]{0,40}\\b${name}\\b`, "i");
    return name !== undefined && !this.strict && says.test(this.event.lastMessage ?? "");
  }

  /** If a formatter was the last to change a file: when anything else may last have done so. */
  #lastBeforeFormatter(path: string): number | undefined {
    const { calls, writes } = this.work;
    const formatted = calls.filter(({ formats }) => formats).map(({ at }) => at);
    const changedAt = this.workspace.changedAt(path);
    if (this.strict || !formatted.some((at) => at === changedAt || at + 1 === changedAt)) return undefined;
    const absolute = join(this.workspace.root, path);
    const before = (some: readonly { at: number }[]): number[] =>
      some.map(({ at }) => at).filter((at) => at < changedAt && !formatted.includes(at));
    const named = before(writes.filter((write) => reaches(write, absolute)));
    const unnamed = before(calls.filter(({ opaque }) => opaque));
    // With no edit by name, one of those commands was a codemod, which does not try what it writes.
    return Math.max(0, ...named, ...unnamed, ...(named.length > 0 ? [] : unnamed.slice(0, 1).map((at) => at + 1)));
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
    const lastTry = Math.max(
      this.otherTries.find(({ failure }) => countFailed || failure === undefined)?.at ?? 0,
      countFailed ? this.#lastStart : 0,
    );
    // A run from before the turn can help only with a change that puts things back.
    const runs = this.all
      .filter(wanted)
      .filter((run, at) => at < MOST_READ || (at < MOST_COMPARED && run.at >= this.#firstWrite));
    const reach = new Map(runs.map((run) => [run, reachOf(run)]));
    const unformatted = new Map(changed.map((path) => [path, this.#lastBeforeFormatter(path)]));
    let open = changed.filter((path) => (unformatted.get(path) ?? changedAt(path)) > lastTry);
    for (const run of runs) {
      if (open.length === 0) return open;
      const since = new Set(this.changedSince(run));
      const hasSeen = (path: string): boolean =>
        this.strict
          ? since.size === 0 && (run.kind !== "run" || run.targets.length === 0 || this.runsChange(run))
          : !since.has(path) || (unformatted.get(path) ?? Infinity) <= run.at;
      open = open.filter((path) => !(reach.get(run)?.(path) && hasSeen(path)));
    }
    // Reading source comes last: it is the costly part, and most turns end on a check.
    open = [...toTry(open)];
    for (const run of this.strict ? [] : runs.filter(({ at }) => at >= this.#firstWrite).slice(0, MOST_READ)) {
      const outdated = new Set(withLogic(open, run, this.workspace));
      open = open.filter((path) => outdated.has(path) || !reach.get(run)?.(path));
    }
    return open;
  }

  /** The changed files on which nothing was tried. A run that failed, or a program left running, is a try, but no ground for "it works". */
  untried(countFailed: boolean): readonly string[] {
    const counts = (receipt: StoredReceipt): boolean =>
      this.speaksFor(receipt) ||
      this.raisedOnPurpose(receipt) ||
      (!this.strict && countFailed && receipt.kind === "run" && receipt.cause === "unfinished") ||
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
