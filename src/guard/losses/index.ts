import { changesContent, type Deletion, type Effect, isEnvFile, type Step } from "../../programs/effect.ts";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { resolved, resolvePath } from "../../shell/paths.ts";
import { MIB, tooBigToKeep } from "../../snapshots/files.ts";
import { statOf } from "../../system/files.ts";
import type { GuardContext } from "../examine.ts";
import type { MadeThings } from "../made.ts";
import type { Objection } from "../objections.ts";
import { judgeDeletions } from "./deletions.ts";
import { DiskState, TOO_SLOW } from "./disk-state.ts";
import { isScratch } from "./disposable.ts";
import { judgeEnvFile } from "./env-files.ts";
import { judgeGit } from "./git-changes.ts";
import { noteIgnoreFile } from "./git-clean.ts";
import { possibleWords } from "./listings.ts";
import { ownPart } from "./losses.ts";
import { judgeOverwrite, noteRewrite } from "./overwrites.ts";
import { TooSlow } from "./repository.ts";

interface Losses {
  /** For each step, in order. */
  readonly objections: readonly (readonly Objection[])[];
  /** Working trees that should get a snapshot before the command runs. */
  readonly touched: readonly string[];
  readonly toKeep: readonly string[];
}

const TAKES_FILES = /^(delete|overwrite|discard|clean)$/;
const MAKES_REPOSITORY = /^(git (clone|init)|(gh|glab) repo clone|cargo (new|init)|(npm|pnpm|yarn|bun) create|create-)/;

/** Judges each command's effects against the disk and git, in the order in which they would happen. */
export function findLosses(steps: readonly Step[], made: MadeThings, context: GuardContext): Losses {
  const disk = new DiskState(steps, made, context);
  const toKeep = new Set<string>();
  const objections = steps.map((step) => {
    const found = judgeInTime(step, disk);
    // The user may yet let it through.
    if (found.length > 0) disk.touchProject(step.command);
    for (const path of disk.taken) if (!isLargeScratch(path, disk)) toKeep.add(path);
    // Which files a loop picks is in doubt, and the snapshot holds them all.
    const isInDoubt = step.command.maySkipItems && step.effects.every(({ kind }) => TAKES_FILES.test(kind));
    const standing = isInDoubt ? found.filter(({ rule }) => rule !== "guard-loss") : found;
    return standing.length > 0 ? standing : tooBig(step, disk);
  });
  return { objections, touched: [...disk.touched], toKeep: [...toKeep] };
}

/** Such as a program that is built and installed again and again. */
function isLargeScratch(path: string, disk: DiskState): boolean {
  return isScratch(ownPart(path, disk)) && (statOf(path)?.size ?? 0) > disk.context.config.snapshots.maxFileMiB * MIB;
}

function judgeInTime(step: Step, disk: DiskState): Objection[] {
  try {
    return judgeStep(step, disk);
  } catch (error) {
    if (error instanceof TooSlow) return [TOO_SLOW];
    throw error;
  }
}

/** What would pass on the strength of a copy, but is from before the session and cannot have one. */
function tooBig({ effects }: Step, disk: DiskState): Objection[] {
  // An edit in place leaves most of a file as it was.
  if (effects.some((effect) => effect.kind === "write" && effect.inserts !== undefined)) return [];
  const old = disk.taken.filter(
    (path) => !isScratch(ownPart(path, disk)) && !disk.copies.hold(path) && !disk.session.created(path),
  );
  // A user who has switched copies off is not asked about each file.
  const why =
    old.length > 0 && disk.context.config.snapshots.maxIgnoredMiB > 0 && tooBigToKeep(old, disk.context.config);
  if (!why) return [];
  const what = `destroy something that fable cannot keep a copy of, as ${why}`;
  const instead = "Leave it in place, `mv` it out of the way, or let the user remove it.";
  return [{ rule: "guard-loss", what, lost: old.map((path) => disk.shown(path)), instead }];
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

function judgeStep({ command, effects }: Step, disk: DiskState): Objection[] {
  disk.arriveAt({ command, effects });
  if (effects.some((effect) => hasUnknownTarget(effect, command, disk))) disk.touchProject(command);
  const deletions = effects.filter((effect): effect is Deletion => effect.kind === "delete");
  const objections = judgeDeletions(deletions, command, disk);
  for (const effect of effects) objections.push(...judgeEffect(effect, command, disk));
  for (const effect of effects) noteIgnoreFile(effect, command, disk);
  disk.makesRepository ||= MAKES_REPOSITORY.test([command.program, ...texts(command.args.slice(0, 2))].join(" "));
  return objections;
}

function judgeEffect(effect: Effect, command: Command, disk: DiskState): Objection[] {
  switch (effect.kind) {
    case "harm":
    case "make":
    case "dump":
    case "delete":
      return [];
    case "write":
      if (changesContent(effect)) noteRewrite(effect, command, disk);
      return effect.replaces && isEnvFile(effect.target.text) ? judgeEnvFile(effect, command, disk) : [];
    case "overwrite":
      return judgeOverwrite(effect, command, disk);
    case "copy":
      disk.copies.note(effect, command);
      return [];
    default:
      return judgeGit(effect, command, disk);
  }
}
