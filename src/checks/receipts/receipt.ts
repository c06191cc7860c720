import type { Project } from "../../project/project.ts";
import { defineStream, type Entry, type Journal, projectJournal } from "../../project/state/journal.ts";
import { flag, type Infer, listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { CHECK_KINDS } from "../check.ts";
import { CAUSES, OUTCOMES } from "../outcome.ts";

/** What is known of a check before its outcome. */
export const RUN_FIELDS = {
  /** For people: shortened, and with secrets redacted. */
  command: text,
  /** Names the command exactly. */
  key: text,
  /** Set for a declared check. */
  name: optional(text),
  cwd: text,
  kind: oneOf(...CHECK_KINDS),
  tool: optional(text),
  ecosystem: optional(text),
  targets: listOf(text),
  filters: listOf(text),
  /** The snapshot that it ran on. Absent outside git and past the time budget. */
  tree: optional(text),
  /** Files that the same command line changed after the check, so that the snapshot is not what it ran on. */
  changedAfter: optional(listOf(text)),
  session: optional(text),
  agent: optional(text),
};

const receiptShape = object({
  ...RUN_FIELDS,
  outcome: oneOf(...OUTCOMES),
  line: text,
  cause: optional(oneOf(...CAUSES)),
  failingTests: optional(listOf(text)),
  /** `fable` ran the command itself, rather than hearing of it from a hook. */
  firstHand: optional(flag),
  /** Set for a check that ran in the background: when it began, in epoch milliseconds. */
  began: optional(number),
});

/** In a working tree's journal: every check that was run in it. */
export const receipts = defineStream("receipts", receiptShape);

export type Receipt = Infer<typeof receiptShape>;
export type StoredReceipt = Entry<Receipt>;

/** The folder that a project's receipts belong to, and that their snapshots cover. */
export function workTree({ gitRoot, root }: Project): string {
  return gitRoot ?? root;
}

export function receiptJournal(project: Project): Journal {
  return projectJournal(workTree(project));
}

const MOST_READ = 500;

/** The latest receipts of a working tree, newest first. */
export function recentReceipts(root: string): StoredReceipt[] {
  return projectJournal(root).newestFirst(receipts).take(MOST_READ).toArray();
}

/** The first receipt of each command in each folder. */
export function latestOfEach(newestFirst: readonly StoredReceipt[]): StoredReceipt[] {
  return newestFirst.filter(
    (receipt, at) => newestFirst.findIndex(({ key, cwd }) => key === receipt.key && cwd === receipt.cwd) === at,
  );
}
