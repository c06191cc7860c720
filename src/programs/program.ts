import type { Command, Word } from "../shell/command.ts";
import type { Effect } from "./effect.ts";

/** What fable knows of a program. Several entries may name the same program. */
export interface Program {
  /** Separated by spaces. A closing `*` stands for any ending. */
  readonly names: string;
  /** What the guard has to judge. A dry run has no effects. */
  effects?(command: Command): readonly Effect[];
  /** All that it writes besides. Without an answer from any entry, a program may write anything. */
  writes?(command: Command): readonly Write[] | undefined;
}

export interface Write {
  readonly target: Word;
  /**
   * Unless the target itself changes:
   * - `inside`: files in that folder, which the command does not name.
   * - `checkout`: files in that folder are swapped for other versions, which nobody wrote just now.
   * - `records`: no file's content, as with a new folder or a commit.
   */
  readonly reach?: "inside" | "checkout" | "records";
  /** What is written, as far as the command's own words tell. */
  readonly content?: string;
  readonly appends?: boolean;
  /** The content comes from an editing script, which says nothing of the size that results. */
  readonly isScripted?: boolean;
}

export const HERE: Word = { text: "." };

/** For `writes`, where the program only reads or its effects name every file that it changes. */
export function nothingElse(): Write[] {
  return [];
}

export function writing(targets: readonly Word[], reach?: Write["reach"]): Write[] {
  return targets.map((target) => ({ target, reach }));
}
