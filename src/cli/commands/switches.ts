import { ruleIds } from "../../hooks/registry.ts";
import { findProject, type Project } from "../../project/project.ts";
import {
  describeSwitches,
  EVERY_RULE,
  NEVER_OFF,
  switchedOff,
  switches,
  switchJournal,
} from "../../project/state/switches.ts";
import { DAY, HOUR, MINUTE, now, SECOND } from "../../system/clock.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { print } from "../kit/output.ts";

const UNITS: Readonly<Record<string, number>> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

const rule = {
  type: "positional",
  description: "The id in a message, such as done-gate (default: fable as a whole)",
  required: false,
  multiple: true,
} as const;

export function requireRule(id: string): void {
  if (ruleIds().includes(id)) return;
  const hint = didYouMean(id, ruleIds()) || " A message names its rule in square brackets.";
  throw new UsageError(`There is no rule "${oneLine(id)}".${hint}`);
}

function endOf(duration: string): number {
  const [, count, unit = ""] = /^(\d{1,5}(?:\.\d+)?)([smhd])$/.exec(duration) ?? [];
  const milliseconds = Number(count) * (UNITS[unit] ?? 0);
  if (milliseconds > 0) return now() + milliseconds;
  throw new UsageError(`--for takes a time such as 30m, 1h or 2d, not "${oneLine(duration)}".`);
}

function flip(project: Project, off: boolean, named: string[], until?: number): void {
  const journal = switchJournal(project);
  if (!journal.append(switches, { off, rules: named.length > 0 ? named : [EVERY_RULE], until }))
    throw new Failure(`Nothing was switched, because ${journal.directory} cannot be written.`);
}

export const off = defineCommand({
  meta: {
    description: "Switch fable, or some of its rules, off in this project",
    details:
      "It takes effect at once, in running sessions too, and only for you. Catastrophes stay denied, snapshots are still taken, and each session says that fable is off. To silence a rule for good, use `fable config set rules.RULE off`.",
    examples: ["fable off --for 1h", "fable off done-gate loop-alarm"],
  },
  args: {
    rule,
    for: { type: "string", valueHint: "TIME", description: "Such as 30m, 1h or 2d (default: until `fable on`)" },
  },
  run({ args }) {
    for (const id of args.rule) {
      requireRule(id);
      if (NEVER_OFF.includes(id)) throw new UsageError(`${id} stays on whatever is switched off.`);
    }
    const project = findProject(process.cwd());
    flip(project, true, args.rule, args.for === undefined ? undefined : endOf(args.for));
    print(`${describeSwitches(switchedOff(project))} \`fable on\` ends that.`);
    return 0;
  },
});

export const on = defineCommand({
  meta: {
    description: "Undo `fable off`",
    details: "A rule that is off in config stays off: `fable config list` shows those.",
    examples: ["fable on", "fable on done-gate"],
  },
  args: { rule },
  run({ args }) {
    for (const id of args.rule) requireRule(id);
    const project = findProject(process.cwd());
    const before = switchedOff(project);
    const other = args.rule.find((id) => !before.has(id));
    if (other && before.size > 0)
      throw new Failure(`${other} was not switched off by name. ${describeSwitches(before)} \`fable on\` ends that.`);
    if (before.size > 0) flip(project, false, args.rule);
    print(describeSwitches(switchedOff(project)) ?? (before.size > 0 ? "fable is on." : "Nothing was switched off."));
    return 0;
  },
});
