import type { Copy, Deletion } from "../../programs/effect.ts";
import type { Command, Word } from "../../shell/command.ts";
import { isAtOrBelow, nameOf, parentPath, pathOf, resolved } from "../../shell/paths.ts";
import { isFolder } from "../../system/files.ts";
import { fitsSegment, matchPaths } from "./disk.ts";
import type { DiskState } from "./disk-state.ts";

interface Made {
  /** Where the file or folder is on the disk now. */
  readonly from: string;
  readonly to: string;
  /** The original has been moved or deleted. */
  isOnlyOne: boolean;
}

/** Each file that is deleted later is compared with each copy. */
const MOST_COPIES = 1000;
const ARCHIVE = /\.(zip|tgz|tar(\.\w+)?)$/;
const MAKES_FOLDER = /^(mkdir|md|mktemp|new-item)$/;

/** What the earlier commands of a line will have copied or moved. */
export class Copies {
  #made: Made[] = [];

  constructor(private readonly disk: DiskState) {}

  arriveAt(command: Command): void {
    const savesOutput = command.redirects.some(({ mode, target }) => mode !== "read" && target.text !== "/dev/null");
    if (this.#isIdle || !savesOutput) return;
    // In `mv a a.old && sed … a.old > a`, the content lives on.
    for (const word of command.args) {
      const isRead = reachOf(word, command, false);
      for (const copy of this.#made) copy.isOnlyOne &&= !isRead(copy.to);
    }
  }

  hold(path: string): boolean {
    return this.#made.some(({ from }) => isAtOrBelow(path, from));
  }

  note({ target, to, moves, recursive }: Copy, command: Command): void {
    if (this.#made.length > MOST_COPIES) return;
    const destination = to.assumedEmpty && !moves ? undefined : pathOf(to, command);
    if (!destination || command.place !== "local" || command.afterFailure || this.disk.isOutOfTime) return;
    const place = resolved(destination);
    const path = pathOf(target, command);
    const sources = path === undefined ? [] : target.glob ? matchPaths(path, command.dialect !== "bash") : [path];
    // Without a folder to take them, the command fails, or each file replaces the one before.
    const needsFolder =
      (sources.length > 1 && !ARCHIVE.test(place)) || (to.text.endsWith("/") && !sources.some(isFolder));
    if (needsFolder && !to.glob && !this.#mayBeFolder(place)) return;

    const arrival = (path: string): string => (needsFolder || isFolder(place) ? `${place}/${nameOf(path)}` : place);
    this.#passOn(reachOf(target, command, true), place, arrival, moves);
    for (const from of sources.slice(0, MOST_COPIES).map(resolved)) {
      if (parentPath(from) !== place && (recursive || !isFolder(from)))
        this.#made.push({ from, to: arrival(from), isOnlyOne: moves });
    }
  }

  /** Forgets the copies that a deletion takes, and returns the originals of those that were the only ones left. */
  lose({ target, recursive, search }: Deletion, command: Command): string[] {
    if (this.#isIdle || search || command.place !== "local") return [];
    const takes = reachOf(target, command, recursive);
    const { lost = [], kept = [] } = Object.groupBy(this.#made, ({ from, to }) =>
      takes(to) && (recursive || !isFolder(from)) ? "lost" : "kept",
    );
    this.#made = kept;
    for (const copy of kept) copy.isOnlyOne ||= takes(copy.from);
    return lost.filter(({ isOnlyOne }) => isOnlyOne).map(({ from }) => from);
  }

  forgetIn(folder: string): void {
    this.#made = this.#made.filter(({ to }) => !isAtOrBelow(to, folder));
  }

  forget(): void {
    this.#made = [];
  }

  get #isIdle(): boolean {
    return this.#made.length === 0 || this.disk.isOutOfTime;
  }

  /** Follows earlier copies that are themselves copied or moved. */
  #passOn(takes: (path: string) => boolean, place: string, arrival: (path: string) => string, moves: boolean): void {
    this.#made = this.#made.flatMap((copy) => {
      // Where a copy went may be a folder that was yet to be made.
      const at = [copy.to, `${copy.to}/${nameOf(copy.from)}`].find(takes);
      if (at === undefined) return [copy];
      const isPutBack = place === copy.from || arrival(at) === copy.from;
      if (isPutBack) return moves ? [] : [{ ...copy, isOnlyOne: false }];
      return [...(moves ? [] : [copy]), { ...copy, to: arrival(at) }];
    });
  }

  #mayBeFolder(path: string): boolean {
    return (
      isFolder(path) ||
      this.disk.steps.some(({ command }) => MAKES_FOLDER.test(command.program)) ||
      this.#made.some(({ from, to }) => isAtOrBelow(path, to) && isFolder(from))
    );
  }
}

/** Whether a word names a path that is not on the disk yet, or with `recursive` a folder above it. */
function reachOf(word: Word, command: Command, recursive: boolean): (path: string) => boolean {
  const named = pathOf(word, command);
  if (named === undefined) return () => false;
  const segments = resolved(named).split("/");
  const fits = (segment: string, name: string | undefined): boolean =>
    segment === name ||
    (word.glob === true && name !== undefined && fitsSegment(segment, name, command.dialect !== "bash"));
  return (path) => {
    const names = path.split("/");
    return (recursive || names.length === segments.length) && segments.every((each, index) => fits(each, names[index]));
  };
}
