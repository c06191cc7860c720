import { localTime, now } from "../../system/clock.ts";
import { parentOf } from "../../system/paths.ts";
import { flag, listOf, number, object, optional, text } from "../../system/shape.ts";
import type { Project } from "../project.ts";
import type { Rule } from "../rule.ts";
import { defineStream, type Journal, projectJournal } from "./journal.ts";

/** In place of a rule's id: fable as a whole. */
export const EVERY_RULE = "*";

/** In a project's journal: each `fable off` and `fable on`. The guard protects streams that are named like this. */
export const switches = defineStream(
  "guard-switches",
  object({ off: flag, rules: listOf(text), until: optional(number) }),
);

/** No switch reaches these: the agent could otherwise wipe a disk, or make its own switch permanent. */
export const NEVER_OFF = ["guard-catastrophe", "guard-settings", "guard-allow", "guard-hooks", "config-notice"];

/** What is switched off, each with the time until which. */
export type SwitchedOff = ReadonlyMap<string, number>;

/** Worktrees that share a `.fable/` share their switches. */
export function switchJournal({ fableDirectory, root }: Project): Journal {
  return projectJournal(fableDirectory ? parentOf(fableDirectory) : root);
}

export function switchedOff(project: Project): SwitchedOff {
  const state = new Map<string, number>();
  for (const { off, rules, until = Infinity } of switchJournal(project).since(switches, 0)) {
    if (!off && rules.includes(EVERY_RULE)) state.clear();
    for (const rule of rules) {
      if (off && until > now()) state.set(rule, until);
      else state.delete(rule);
    }
  }
  return state;
}

export function isSwitchedOff(off: SwitchedOff, rule: Pick<Rule, "id" | "onlyRecords">, part = rule.id): boolean {
  if (off.size === 0 || NEVER_OFF.includes(part)) return false;
  return off.has(rule.id) || off.has(part) || (off.has(EVERY_RULE) && !rule.onlyRecords);
}

/** Such as `fable is off in this project until 2026-03-01 14:05.` Undefined when all is on. */
export function describeSwitches(off: SwitchedOff): string | undefined {
  const until = (time: number): string => (time === Infinity ? "" : ` until ${localTime(time)}`);
  const all = off.get(EVERY_RULE);
  if (all !== undefined)
    return `fable is off in this project${until(all)}. Catastrophes are still denied, and snapshots are still taken.`;
  const rules = [...off].map(([rule, time]) => rule + until(time));
  return rules.length > 0 ? `Switched off in this project: ${rules.join(", ")}.` : undefined;
}
