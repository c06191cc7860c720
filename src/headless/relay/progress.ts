import { digest } from "../../system/digest.ts";
import { readTextFile } from "../../system/files.ts";
import type { TreeReader } from "../tree-reader.ts";

/** Tells work from idling. Journals and checkpoints in `.fable/` are not work, and neither is going round in a circle. */
export class Progress {
  readonly #start: string;
  readonly #seen = new Set<string>();

  constructor(
    private readonly files: TreeReader,
    private readonly plan: readonly string[],
  ) {
    this.#start = files.now();
  }

  /** Whether the files or the plan are in a state that no earlier look has found. */
  look(): boolean {
    const changes = this.files.changes(this.#start, this.files.now());
    const work = changes.filter(({ path }) => !/(^|\/)\.fable\//.test(path));
    const state = digest(JSON.stringify([work, this.plan.map((path) => readTextFile(path)?.text)]));
    const isNew = !this.#seen.has(state);
    this.#seen.add(state);
    return isNew;
  }
}
