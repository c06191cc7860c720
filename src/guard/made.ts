import { lineKey } from "../checks/quick.ts";
import { commandLines } from "../checks/receipts/commands.ts";
import { defineStream, type Entry, type Journal } from "../project/state/journal.ts";
import { quickDigest } from "../system/digest.ts";
import { type Infer, object, optional, text } from "../system/shape.ts";

/** In a session's journal: what a command was about to make, dump or apply. A digest, as an address may hold a password. */
const makings = defineStream("guard-made", object({ thing: text, ifPassed: optional(text) }));

/** The branches, tags, volumes and databases that are the session's to remove, and the stashes that it has applied. */
export class MadeThings {
  #earlier: Entry<Infer<typeof makings.shape>>[] | undefined;
  /** For each thing of this line, whether it counts only if the line succeeds. */
  readonly #inThisLine = new Map<string, boolean>();

  constructor(private readonly journal: Journal) {}

  get isEmpty(): boolean {
    return this.#inThisLine.size === 0;
  }

  /** `createdb shop` fails where there is one, and that must not make it the session's. */
  add(thing: string, mustSucceed: boolean): void {
    this.#inThisLine.set(quickDigest(thing), mustSucceed);
  }

  /** When the session made it, if it did. */
  timeOf(name: string): number | undefined {
    const digest = quickDigest(name);
    if (this.#inThisLine.has(digest)) return Date.now();
    this.#earlier ??= this.journal.since(makings, 0);
    return this.#earlier.findLast(({ thing, ifPassed, at }) => {
      if (thing !== digest || ifPassed === undefined) return thing === digest;
      return this.journal.since(commandLines, at).some(({ key, failure }) => key === ifPassed && !failure);
    })?.at;
  }

  /** Once the line is let through. */
  store(line: string): void {
    for (const [thing, mustSucceed] of this.#inThisLine)
      this.journal.append(makings, { thing, ifPassed: mustSucceed ? lineKey(line) : undefined });
  }
}
