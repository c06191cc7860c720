import type { RuleContext } from "../../project/rule.ts";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { resolvePath } from "../../shell/paths.ts";
import { type Deletion, type Effect, mayLoseWork, type Step } from "../effect.ts";
import type { Objection } from "../objection.ts";
import { weighDeletions } from "./deletions.ts";
import { weighEnvFile } from "./env-files.ts";
import { weighGit } from "./git-changes.ts";
import { possibleWords } from "./listings.ts";
import { weighOverwrite } from "./overwrites.ts";
import { TooSlow } from "./repository.ts";
import { DiskState, resolved, TOO_SLOW } from "./scene.ts";

export interface Weighing {
  /** For each step, in order. */
  readonly objections: readonly (readonly Objection[])[];
  /** Working trees that should get a snapshot before the command runs. */
  readonly touched: readonly string[];
}

const MAKES_REPOSITORY = /^(git (clone|init)|(gh|glab) repo clone|cargo (new|init)|(npm|pnpm|yarn|bun) create|create-)/;

/** Weighs each command's effects against the disk and git, in the order in which they would happen. */
export async function weigh(steps: readonly Step[], context: RuleContext): Promise<Weighing> {
  const scene = new DiskState(steps, context);
  const objections: Objection[][] = [];
  for (const step of steps) {
    const found = await weighStep(step, scene).catch((error: unknown) => {
      if (error instanceof TooSlow) return [TOO_SLOW];
      throw error;
    });
    // The user may yet let it through.
    if (found.length > 0) scene.touchProject(step.command);
    objections.push(found);
  }
  return { objections, touched: [...scene.touched] };
}

function hasUnknownTarget(effect: Effect, command: Command, scene: DiskState): boolean {
  const isUnknown = (word: Word): boolean => {
    const path = resolvePath(command.cwd, word.text);
    if (path === undefined) return true;
    const isGuessed =
      word.assumedEmpty !== undefined || (word.outputOf?.program !== "find" && !possibleWords(word, command, scene));
    return isGuessed && !scene.isTemporary(resolved(path));
  };
  if (effect.kind === "delete" || effect.kind === "overwrite") return isUnknown(effect.target);
  if (effect.kind !== "discard" && effect.kind !== "clean") return false;
  return command.cwd === undefined || [...effect.directory, ...effect.pathspecs].some(isUnknown);
}

async function weighStep({ command, effects }: Step, scene: DiskState): Promise<Objection[]> {
  scene.arriveAt({ command, effects });
  if (effects.some((effect) => hasUnknownTarget(effect, command, scene))) scene.touchProject(command);
  const deletions = effects.filter((effect): effect is Deletion => effect.kind === "delete");
  const objections = await weighDeletions(deletions, command, scene);
  for (const effect of effects) objections.push(...(await weighEffect(effect, command, scene)));
  scene.makesRepository ||= MAKES_REPOSITORY.test([command.program, ...texts(command.args.slice(0, 2))].join(" "));
  return objections;
}

async function weighEffect(effect: Effect, command: Command, scene: DiskState): Promise<Objection[]> {
  switch (effect.kind) {
    case "harm":
    case "delete":
      return [];
    case "write":
      return mayLoseWork(effect) ? weighEnvFile(effect, command, scene) : [];
    case "overwrite":
      return weighOverwrite(effect, command, scene);
    case "copy":
      scene.copies.note(effect, command);
      return [];
    default:
      return weighGit(effect, command, scene);
  }
}
