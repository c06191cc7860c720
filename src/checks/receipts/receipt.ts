import { basename } from "node:path";
import type { Project } from "../../project/project.ts";
import { defineStream, type Entry, type Journal, projectJournal } from "../../project/state/journal.ts";
import { type Command, texts } from "../../shell/command.ts";
import { redactSecrets, secretsIn } from "../../system/secrets.ts";
import { flag, type Infer, listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { shellQuote } from "../../system/shell.ts";
import { clip, oneLine } from "../../system/wording.ts";
import { CAUSES, CHECK_KINDS, type Check, type Judgement, OUTCOMES } from "../check.ts";
import { commandKey, lineKey } from "../quick.ts";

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
  via: optional(oneOf("request", "git-hook")),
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
  /** Of a failure: the source files that its output names, as printed. */
  files: optional(listOf(text)),
  /** Summed over the runner's summaries, as far as the output showed them. */
  passedTests: optional(number),
  failedTests: optional(number),
  /** `fable` ran the command itself, rather than hearing of it from a hook. */
  firstHand: optional(flag),
  /** Set for a check that ran in the background: when it began, in epoch milliseconds. */
  began: optional(number),
});

/** In a working tree's journal: every check that was run in it. */
export const receipts = defineStream("receipts", receiptShape);

export type Receipt = Infer<typeof receiptShape>;
export type StoredReceipt = Entry<Receipt>;

/** It passed, or ran to its end with a result that cannot be read. */
export function wasTried({ outcome, cause }: Receipt): boolean {
  return outcome === "passed" || (outcome === "unknown" && cause === undefined);
}

/** It got to the code, and failed. */
export function showsFault({ outcome, cause }: Receipt): boolean {
  return outcome === "failed" && cause !== "start";
}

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

/** A receipt that still lacks its outcome. */
export type Draft = Omit<Receipt, "outcome" | "line">;

const MOST_LISTED = 60;
const LONGEST_READ = 20_000;

function storable(text: string): string {
  // Redacted before the last cut, which could otherwise leave half a secret that no pattern knows.
  return clip(redactSecrets(oneLine(text, 1200)), 300);
}

function storableList(words: readonly string[]): string[] {
  return words.slice(0, MOST_LISTED).map(storable);
}

/** A filter is an option and its value, and a target may have had its slashes tidied. */
function holdsSecret(word: string, secret: string): boolean {
  const bare = (each: string): string => each.replace(/^\.\/|["'\\/]/g, "");
  return ` ${bare(word)}`.endsWith(` ${bare(secret)}`);
}

function draftOf(check: Check, line: string, key: string, cwd: string): Draft {
  const { kind, tool, ecosystem, via } = check;
  // On its own, the word after `--password` looks harmless: only the whole command shows it to be a secret.
  const secrets = secretsIn(line.slice(0, LONGEST_READ));
  const kept = (words: readonly string[]): string[] =>
    storableList(words.filter((word) => !secrets.some((secret) => holdsSecret(word, secret))));
  return {
    command: storable(line),
    key,
    cwd,
    kind,
    tool,
    ecosystem,
    via,
    targets: kept(check.targets),
    filters: kept(check.filters),
  };
}

export function commandDraft(check: Check, command: Command, fallbackCwd: string): Draft {
  // Each commit has another message, but the same hooks.
  if (check.via === "git-hook") return lineDraft(check, "git hooks", command.cwd ?? fallbackCwd);
  const wrapper = basename(command.wrappers.at(-1) ?? "");
  const asModule = /^py/.test(wrapper) ? [wrapper, "-m"] : [];
  const shown = [...asModule, command.invoked, ...texts(command.args).map(shellQuote)].join(" ");
  return draftOf(check, shown, commandKey(command), command.cwd ?? fallbackCwd);
}

export function lineDraft(check: Check, line: string, cwd: string, name?: string): Draft {
  return { ...draftOf(check, line, lineKey(line), cwd), name };
}

export function completed(draft: Draft, { kind, line, failingTests, files, ...result }: Judgement): Receipt {
  return {
    ...draft,
    ...result,
    kind: kind ?? draft.kind,
    line: storable(line),
    failingTests: failingTests && storableList(failingTests),
    files: files && storableList(files),
  };
}

/** The outcome of several commands that make up one check: the worst of them. */
export function worstOf(judgements: readonly Judgement[]): Judgement | undefined {
  for (const outcome of ["failed", "empty", "unknown"]) {
    const found = judgements.find((judgement) => judgement.outcome === outcome);
    if (found) return found;
  }
  return judgements.at(-1);
}
