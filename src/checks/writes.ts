import { resolve } from "node:path";
import { knownWrites } from "../programs/writes.ts";
import type { Command } from "../shell/command.ts";
import type { Check } from "./check.ts";

/** What a command may do to files. */
export interface Writes {
  /** Absolute paths that it names as its targets. */
  readonly paths: readonly string[];
  /** It may also write files that it does not name, as a script or a codemod can. */
  readonly unnamed: boolean;
  /** It makes git swap files for other versions, which nobody wrote just now. */
  readonly checksOut: boolean;
}

const FIXES = /^(?:--fix\b|--write$|--apply|--autocorrect|--update-?snapshot|--snapshot-update)|:fix$/i;

/** A check is taken to leave the code alone, unless it is told to fix what it finds. */
export function writesOf(command: Command, check: Check | undefined): Writes {
  if (command.place === "remote") return { paths: [], unnamed: false, checksOut: false };
  const { cwd, args } = command;
  const { writes, isComplete } = knownWrites(command);
  const mayWriteMore = check && check.kind !== "run" ? args.some(({ text }) => FIXES.test(text)) : !isComplete;
  const named = writes.filter(({ reach }) => !reach).map(({ target }) => target);
  return {
    paths: cwd === undefined ? [] : named.filter((word) => !word.unresolved).map(({ text }) => resolve(cwd, text)),
    unnamed:
      mayWriteMore ||
      writes.some(({ reach }) => reach === "inside") ||
      named.some((word) => word.unresolved || cwd === undefined),
    checksOut: writes.some(({ reach }) => reach === "checkout"),
  };
}
