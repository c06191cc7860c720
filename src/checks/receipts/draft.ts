import { basename } from "node:path";
import { type Command, texts } from "../../shell/command.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { shellQuote } from "../../system/shell.ts";
import { clip, oneLine } from "../../system/wording.ts";
import type { Check } from "../check.ts";
import { commandKey, lineKey } from "../keys.ts";
import type { Judgement } from "../outcome.ts";
import type { Receipt } from "./receipt.ts";

/** A receipt that still lacks its outcome. */
export type Draft = Omit<Receipt, "outcome" | "line">;

const MOST_LISTED = 60;

function storable(text: string): string {
  // Redacted before the last cut, which could otherwise leave half a secret that no pattern knows.
  return clip(redactSecrets(oneLine(text, 1200)), 300);
}

function draftOf({ kind, tool, ecosystem, targets, filters }: Check, command: string, key: string, cwd: string): Draft {
  const kept = (words: readonly string[]): string[] => words.slice(0, MOST_LISTED).map(storable);
  return {
    command: storable(command),
    key,
    cwd,
    kind,
    tool,
    ecosystem,
    targets: kept(targets),
    filters: kept(filters),
  };
}

export function commandDraft(check: Check, command: Command, fallbackCwd: string): Draft {
  const wrapper = basename(command.wrappers.at(-1) ?? "");
  const asModule = /^py/.test(wrapper) ? [wrapper, "-m"] : [];
  const shown = [...asModule, command.invoked, ...texts(command.args).map(shellQuote)].join(" ");
  return draftOf(check, shown, commandKey(command), command.cwd ?? fallbackCwd);
}

export function lineDraft(check: Check, line: string, cwd: string, name?: string): Draft {
  return { ...draftOf(check, line, lineKey(line), cwd), name };
}

export function completed(draft: Draft, { outcome, line, kind, cause, failingTests }: Judgement): Receipt {
  const failing = failingTests?.slice(0, MOST_LISTED).map(storable);
  return { ...draft, kind: kind ?? draft.kind, outcome, line: storable(line), cause, failingTests: failing };
}

/** The outcome of several commands that make up one check: the worst of them. */
export function worstOf(judgements: readonly Judgement[]): Judgement | undefined {
  for (const outcome of ["failed", "empty", "unknown"]) {
    const found = judgements.find((judgement) => judgement.outcome === outcome);
    if (found) return found;
  }
  return judgements.at(-1);
}
