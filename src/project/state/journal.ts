import { now } from "../../system/clock.ts";
import { errorCode } from "../../system/errors.ts";
import { safeFileName } from "../../system/file-names.ts";
import { fs, makePrivateDirectory, readTail, statOf } from "../../system/files.ts";
import { linesBackwards } from "../../system/lines-backwards.ts";
import { inside, parentOf } from "../../system/paths.ts";
import { isRecord, parseJson, type Shape } from "../../system/shape.ts";
import { projectStateDirectory, sessionDirectory, stateDirectory } from "./folders.ts";

const FORMAT_VERSION = 1;
const RECORD_START = `{"v":${FORMAT_VERSION},"at":`;
const RECENT_BYTES = 24 * 1024;

/** One kind of record, kept in `<name>.jsonl`. Separate files keep each reader from paying for the others. */
interface Stream<T> {
  readonly name: string;
  readonly shape: Shape<T>;
}

/** A record with the time at which it was appended, in epoch milliseconds. */
export type Entry<T> = T & { readonly at: number };

export function defineStream<T extends object>(name: string, shape: Shape<T>): Stream<T> {
  return { name, shape };
}

function readEntry<T>(line: string, shape: Shape<T>): Entry<T> | undefined {
  // A write cut short leaves no line end, so the next record shares its line.
  const value = parseJson(line) ?? parseJson(line.slice(line.lastIndexOf(RECORD_START)));
  const valid = isRecord(value) && value.v === FORMAT_VERSION && typeof value.at === "number" && shape.fits(value);
  return valid ? (value as Entry<T>) : undefined;
}

/**
 * A private folder of append-only streams. Hooks run in parallel, so nothing in it is read, changed and rewritten.
 * No method throws: with broken state, writes report false and reads find nothing.
 */
export class Journal {
  #directory: string | undefined;
  readonly #ownLatest = new Map<string, unknown>();

  constructor(private readonly locate: () => string) {}

  /** Throws when there is no state folder. */
  get directory(): string {
    this.#directory ??= this.locate();
    return this.#directory;
  }

  append<T extends object>(stream: Stream<T>, record: T): boolean {
    const entry = { v: FORMAT_VERSION, at: now(), ...record };
    const line = `${JSON.stringify(entry)}\n`;
    this.#ownLatest.set(stream.name, entry);
    return this.#write(`${stream.name}.jsonl`, (path) => fs.appendFileSync(path, line, { mode: 0o600 })) === undefined;
  }

  /** What this very hook call appended last, whatever parallel ones have added since. It reads nothing. */
  ownLatest<T>(stream: Stream<T>): Entry<T> | undefined {
    return this.#ownLatest.get(stream.name) as Entry<T> | undefined;
  }

  /** Stop iterating as soon as you can: that is what keeps the cost flat as a stream grows. */
  *newestFirst<T>(stream: Stream<T>): Generator<Entry<T>> {
    try {
      const path = inside(this.directory, `${stream.name}.jsonl`);
      if (!statOf(path)?.isFile()) return;
      for (const line of linesBackwards(path)) {
        const entry = readEntry(line, stream.shape);
        if (entry) yield entry;
      }
    } catch {
      // Unreadable state reads as empty.
    }
  }

  last<T>(stream: Stream<T>, matches: (entry: Entry<T>) => boolean = () => true): Entry<T> | undefined {
    for (const entry of this.newestFirst(stream)) if (matches(entry)) return entry;
    return undefined;
  }

  /** Entries appended at or after a time, oldest first. */
  since<T>(stream: Stream<T>, time: number): Entry<T>[] {
    const entries: Entry<T>[] = [];
    for (const entry of this.newestFirst(stream)) {
      if (entry.at < time) break;
      entries.push(entry);
    }
    return entries.reverse();
  }

  /** Those of the last hundred or so entries whose line holds some text, oldest first. The others are not even parsed. */
  recentWith<T>(stream: Stream<T>, needle: string): Entry<T>[] {
    let tail = "";
    try {
      tail = readTail(inside(this.directory, `${stream.name}.jsonl`), RECENT_BYTES) ?? "";
    } catch {
      // Unreadable state reads as empty.
    }
    const entries: Entry<T>[] = [];
    for (let at = tail.indexOf(needle); at >= 0; ) {
      const end = tail.indexOf("\n", at);
      const entry = end < 0 ? undefined : readEntry(tail.slice(tail.lastIndexOf("\n", at) + 1, end), stream.shape);
      if (entry) entries.push(entry);
      at = end < 0 ? end : tail.indexOf(needle, end);
    }
    return entries;
  }

  /** True for exactly one caller per key, however many ask at once. With broken state it is always true. */
  firstTime(key: string): boolean {
    return (
      this.#write(inside("once", safeFileName(key)), (path) => fs.writeFileSync(path, "", { flag: "wx" })) !== "EEXIST"
    );
  }

  /** Returns the error's code, if there was one. The folder is made only after a miss, to spare the usual case. */
  #write(name: string, write: (path: string) => void): string | undefined {
    try {
      const path = inside(this.directory, name);
      try {
        write(path);
      } catch (error) {
        if (errorCode(error) !== "ENOENT") throw error;
        makePrivateDirectory(parentOf(path));
        write(path);
      }
      return undefined;
    } catch (error) {
      return errorCode(error) ?? "unknown";
    }
  }
}

export function sessionJournal(sessionId: string): Journal {
  return new Journal(() => sessionDirectory(sessionId));
}

export function projectJournal(root: string): Journal {
  return new Journal(() => projectStateDirectory(root));
}

/** For what belongs to no session or project, such as internal errors. */
export function machineJournal(): Journal {
  return new Journal(stateDirectory);
}
