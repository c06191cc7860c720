import type { Journal } from "../../project/state/journal.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { tidyPath } from "../../shell/paths.ts";
import { edits } from "../../snapshots/edits.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { turns } from "../../snapshots/turns.ts";
import { statOf } from "../../system/files.ts";

/** The kernel stamps files from a clock that lags by up to one tick. */
const TICK_MS = 5;

interface EditHistory {
  readonly created: boolean;
  readonly lastAt: number;
}

/** Tells the session's own doing from everyone else's, by its journal. */
export class SessionWork {
  #toolCalls: [start: number, end: number][] | undefined;
  #edits: Map<string, EditHistory> | undefined;
  readonly #uncommitted = new Map<string, Set<string> | undefined>();

  constructor(private readonly journal: Journal) {}

  /** Whether the session made this file, by an edit tool or by a command, and nobody else has changed it since. */
  async created(path: string): Promise<boolean> {
    const stats = statOf(path);
    if (!stats) return false;
    const edited = this.#editsOf(path);
    if (edited) return edited.created && (stats.mtimeMs <= edited.lastAt - TICK_MS || this.#wasAtWork(stats.mtimeMs));
    if (!this.#wasAtWork(stats.birthtimeMs)) return false;
    if (stats.isFile() && stats.mtimeMs > stats.birthtimeMs && !this.#wasAtWork(stats.mtimeMs)) return false;
    // `sed -i` and `git stash pop` give an old file a new birth time.
    const snapshot = this.journal.last(turns, ({ at }) => at <= stats.birthtimeMs + TICK_MS)?.snapshot;
    return !snapshot || !(await this.#uncommittedIn(snapshot))?.has(path);
  }

  /** Whether a file held no uncommitted work when the user last spoke, so that all changes to it are this turn's. */
  async wasCleanAtTurnStart(path: string, root: string): Promise<boolean> {
    const snapshot = this.journal.last(turns)?.snapshot;
    if (!snapshot || tidyPath(snapshot.root) !== root) return false;
    return (await this.#uncommittedIn(snapshot))?.has(path) === false;
  }

  async #uncommittedIn({ root, headTree, tree }: Snapshot): Promise<Set<string> | undefined> {
    const key = `${headTree} ${tree}`;
    if (!this.#uncommitted.has(key)) {
      const changes = (await import("../../snapshots/changes.ts")).changesBetween(root, headTree, tree);
      this.#uncommitted.set(key, changes && new Set(changes.map(({ path }) => tidyPath(`${root}/${path}`))));
    }
    return this.#uncommitted.get(key);
  }

  #editsOf(path: string): EditHistory | undefined {
    if (!this.#edits) {
      this.#edits = new Map();
      for (const edit of this.journal.since(edits, 0)) {
        const key = tidyPath(edit.path);
        this.#edits.set(key, { created: edit.created || this.#edits.get(key)?.created === true, lastAt: edit.at });
      }
    }
    return this.#edits.get(path);
  }

  /** Whether one of the session's tool calls was running at that time. */
  #wasAtWork(time: number): boolean {
    this.#toolCalls ??= this.journal.since(hookCalls, 0).flatMap((call, index, calls): [number, number][] => {
      const before = calls[index - 1];
      return before && call.event.startsWith("PostToolUse") ? [[before.at - TICK_MS, call.began ?? call.at]] : [];
    });
    return this.#toolCalls.some(([start, end]) => start <= time && time <= end);
  }
}
