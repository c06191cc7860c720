import { type Write, writesSince } from "../../checks/receipts/written.ts";
import type { Entry, Journal } from "../../project/state/journal.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { tidyPath } from "../../shell/paths.ts";
import { changesBetween } from "../../snapshots/changes.ts";
import { edits } from "../../snapshots/edits.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { type Turn, turns } from "../../snapshots/turns.ts";
import { CLOCK_TICK_MS } from "../../system/clock.ts";
import { statOf } from "../../system/files.ts";
import { outsideEdits, wasIdle } from "../outside-edits.ts";

/** Each costs a question to git. */
const MOST_TURNS_BACK = 40;

interface Author {
  /** Undefined for the agent that asks. */
  readonly other?: "another session" | "another agent";
  readonly at: number;
}

/** Tells an agent's own doing from everyone else's, by the journals of the sessions. */
export class SessionWork {
  #calls: Entry<{ event: string; began?: number }>[] | undefined;
  #toolCalls: { start: number; end: number }[] | undefined;
  #authors: Map<string, Author[]> | undefined;
  #edits: Map<string, Entry<{ created: boolean }>[]> | undefined;
  #turns: Turn[] | undefined;
  #outside: Map<string, number> | undefined;
  readonly #uncommitted = new Map<string, Set<string> | undefined>();

  constructor(
    private readonly journal: Journal,
    private readonly agentId: string | undefined,
  ) {}

  /** Whether the agent made this file, by an edit tool or by a command, and nobody else has changed it since. */
  created(path: string): boolean {
    const stats = statOf(path);
    if (!stats || this.otherAuthorOf(path, stats.birthtimeMs - CLOCK_TICK_MS) || this.#wasEditedOutside(path, 0))
      return false;
    this.#edits ??= Map.groupBy(this.journal.since(edits, 0), (edit) => tidyPath(edit.path));
    const edited = this.#edits.get(path) ?? [];
    const lastAt = edited.at(-1)?.at;
    if (lastAt)
      return (
        edited.some(({ created }) => created) &&
        (stats.mtimeMs <= lastAt - CLOCK_TICK_MS || this.wasAtWork(stats.mtimeMs))
      );
    if (!this.wasAtWork(stats.birthtimeMs)) return false;
    if (stats.isFile() && stats.mtimeMs > stats.birthtimeMs && !this.wasAtWork(stats.mtimeMs)) return false;
    // `sed -i` and `git stash pop` give an old file a new birth time.
    const snapshot = this.#latestTurns.find(({ at }) => at <= stats.birthtimeMs + CLOCK_TICK_MS)?.snapshot;
    return !snapshot || !this.#uncommittedIn(snapshot)?.has(path);
  }

  /**
   * Whether all uncommitted changes to a file are the agent's: it was clean at some prompt, and nobody else has changed it
   * since. An agent that names the file is also believed about changes between its calls, such as a formatter hook's.
   */
  madeAllChanges(path: string, root: string, isNamed: boolean = false): boolean {
    const changedAt = statOf(path)?.mtimeMs ?? 0;
    if (isNamed ? wasIdle(changedAt, this.#hookCalls) : !this.wasAtWork(changedAt)) return false;
    const clean = this.#lastCleanAt(path, root);
    return clean !== undefined && !this.#wasEditedOutside(path, clean) && !this.otherAuthorOf(path, clean);
  }

  /** Who else is known to have written a file since a time. */
  otherAuthorOf(path: string, since: number = 0): Author["other"] {
    this.#authors ??= this.#readAuthors();
    return this.#authors.get(path)?.findLast(({ other, at }) => other && at >= since)?.other;
  }

  /** Whether one of the session's tool calls was running at that time, or within `spanMs` after it. */
  wasAtWork(time: number, spanMs: number = 0): boolean {
    this.#toolCalls ??= this.#hookCalls.flatMap(({ event, began, at }, index, calls) => {
      const before = calls[index - 1];
      return before && event.startsWith("PostToolUse") ? { start: before.at - CLOCK_TICK_MS, end: began ?? at } : [];
    });
    return this.#toolCalls.some(({ start, end }) => time <= end && start <= time + spanMs);
  }

  get #hookCalls(): Entry<{ event: string; began?: number }>[] {
    this.#calls ??= this.journal.since(hookCalls, 0);
    return this.#calls;
  }

  get #latestTurns(): Turn[] {
    this.#turns ??= this.journal.newestFirst(turns).toArray();
    return this.#turns;
  }

  #lastCleanAt(path: string, root: string): number | undefined {
    return this.#latestTurns
      .slice(0, MOST_TURNS_BACK)
      .find(
        ({ snapshot }) =>
          snapshot && tidyPath(snapshot.root) === root && this.#uncommittedIn(snapshot)?.has(path) === false,
      )?.at;
  }

  #wasEditedOutside(path: string, since: number): boolean {
    this.#outside ??= new Map(
      this.journal
        .since(outsideEdits, 0)
        .flatMap(({ root, paths, at }) => paths.map((each) => [tidyPath(`${root}/${each}`), at] as const)),
    );
    // A record follows the prompt that it was made at.
    const noticedAt = this.#outside.get(path) ?? 0;
    return (this.#latestTurns.find(({ at }) => at <= noticedAt)?.at ?? 0) > since;
  }

  #uncommittedIn({ root, headTree, tree }: Snapshot): Set<string> | undefined {
    const key = `${headTree} ${tree}`;
    if (!this.#uncommitted.has(key)) {
      const changes = changesBetween(root, headTree, tree);
      this.#uncommitted.set(key, changes && new Set(changes.map(({ path }) => tidyPath(`${root}/${path}`))));
    }
    return this.#uncommitted.get(key);
  }

  #readAuthors(): Map<string, Author[]> {
    const calls = this.#hookCalls;
    const start = calls[0]?.at;
    // Without a call there is no session, and nothing is its own.
    if (start === undefined) return new Map();
    const count = (event: string): number => calls.filter((call) => call.event === event).length;
    const lastStop = calls.findLast(({ event }) => event === "SubagentStop")?.at ?? 0;
    const handedOver = Math.max(
      this.#latestTurns[0]?.at ?? 0,
      count("SubagentStart") <= count("SubagentStop") ? lastStop : 0,
    );
    // What subagents have finished is the main agent's to keep or to undo.
    const isOwn = ({ agent, at }: Write): boolean => agent === this.agentId || (!this.agentId && at < handedOver);
    const inSession = writesSince(this.journal, 0).map((write) => ({
      ...write,
      other: isOwn(write) ? undefined : ("another agent" as const),
    }));
    const elsewhere = sessionsSince(start)
      .filter(({ journal }) => journal.directory !== this.journal.directory)
      .flatMap(({ journal }) => writesSince(journal, start))
      .map((write) => ({ ...write, other: "another session" as const }));
    return Map.groupBy([...inSession, ...elsewhere], ({ path }) => tidyPath(path));
  }
}
