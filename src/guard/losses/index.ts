import { type Deletion, type Effect, mayLoseWork, type Step } from "../../programs/effect.ts";
import type { RuleContext } from "../../project/rule.ts";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { resolved, resolvePath } from "../../shell/paths.ts";
import type { Objection } from "../objection.ts";
import { judgeDeletions } from "./deletions.ts";
import { DiskState, TOO_SLOW } from "./disk-state.ts";
import { judgeEnvFile } from "./env-files.ts";
import { judgeGit } from "./git-changes.ts";
import { possibleWords } from "./listings.ts";
import { judgeOverwrite } from "./overwrites.ts";
import { TooSlow } from "./repository.ts";

export interface Losses {
  /** For each step, in order. */
  readonly objections: readonly (readonly Objection[])[];
  /** Working trees that should get a snapshot before the command runs. */
  readonly touched: readonly string[];
}

const TAKES_FILES = /^(delete|overwrite|discard|clean)$/;
const MAKES_REPOSITORY = /^(git (clone|init)|(gh|glab) repo clone|cargo (new|init)|(npm|pnpm|yarn|bun) create|create-)/;

/** Judges each command's effects against the disk and git, in the order in which they would happen. */
export async function findLosses(steps: readonly Step[], context: RuleContext): Promise<Losses> {
  const disk = new DiskState(steps, context);
  const objections: Objection[][] = [];
  for (const step of steps) {
    const found = await judgeStep(step, disk).catch((error: unknown) => {
      if (error instanceof TooSlow) return [TOO_SLOW];
      throw error;
    });
    // The user may yet let it through.
    if (found.length > 0) disk.touchProject(step.command);
    // Which files a loop picks is in doubt, and the snapshot holds them all.
    const isInDoubt = step.command.maySkipItems && step.effects.every(({ kind }) => TAKES_FILES.test(kind));
    objections.push(isInDoubt ? found.filter(({ rule }) => rule !== "guard-loss") : found);
  }
  return { objections, touched: [...disk.touched] };
}

function hasUnknownTarget(effect: Effect, command: Command, disk: DiskState): boolean {
  const isUnknown = (word: Word): boolean => {
    const path = resolvePath(command.cwd, word.text);
    if (path === undefined || command.place === "container") return true;
    const isGuessed =
      word.assumedEmpty !== undefined || (word.outputOf?.program !== "find" && !possibleWords(word, disk));
    return isGuessed && !disk.isTemporary(resolved(path));
  };
  if (effect.kind === "delete" || effect.kind === "overwrite") return isUnknown(effect.target);
  if (effect.kind !== "discard" && effect.kind !== "clean") return false;
  return command.cwd === undefined || [...effect.directory, ...effect.pathspecs].some(isUnknown);
}

async function judgeStep({ command, effects }: Step, disk: DiskState): Promise<Objection[]> {
  disk.arriveAt({ command, effects });
  if (effects.some((effect) => hasUnknownTarget(effect, command, disk))) disk.touchProject(command);
  const deletions = effects.filter((effect): effect is Deletion => effect.kind === "delete");
  const objections = await judgeDeletions(deletions, command, disk);
  for (const effect of effects) objections.push(...(await judgeEffect(effect, command, disk)));
  disk.makesRepository ||= MAKES_REPOSITORY.test([command.program, ...texts(command.args.slice(0, 2))].join(" "));
  return objections;
}

async function judgeEffect(effect: Effect, command: Command, disk: DiskState): Promise<Objection[]> {
  switch (effect.kind) {
    case "harm":
    case "delete":
      return [];
    case "write":
      return mayLoseWork(effect) ? judgeEnvFile(effect, command, disk) : [];
    case "overwrite":
      return judgeOverwrite(effect, command, disk);
    case "copy":
      disk.copies.note(effect, command);
      return [];
    default:
      return judgeGit(effect, command, disk);
  }
}
