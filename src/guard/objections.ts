import { changesContent, type Effect, type Harm, type Step } from "../programs/effect.ts";
import type { Config } from "../project/config/config.ts";
import { type Level, levelOf, type RuleContext } from "../project/rule.ts";
import { type Command, UNKNOWN } from "../shell/command.ts";
import { pathOf, resolved, resolvePath } from "../shell/paths.ts";
import { statOf } from "../system/files.ts";
import { listedPaths, oneLine } from "../system/wording.ts";
import type { Examination, GuardContext } from "./examine.ts";
import { MadeThings } from "./made.ts";
import { mayBeSettings } from "./quick.ts";
import { deniedByUser, isAllowedByUser } from "./user-rules.ts";

/** The ids that the guard speaks under. Config sets a level for each. */
type GuardRule =
  | "guard-catastrophe"
  | "guard-loss"
  | "guard-history"
  | "guard-machine"
  | "guard-database"
  | "guard-infrastructure"
  | "guard-download"
  | "guard-settings"
  | "guard-custom"
  | "guard-unreadable";

/** A reason not to run a command. */
export interface Objection {
  readonly rule: GuardRule;
  /** Finishes the sentence "This would …", without a full stop. */
  readonly what: string;
  /** The files, stashes or commits that would be lost. */
  readonly lost?: readonly string[];
  /** A safe way on. */
  readonly instead: string;
}

export function levelOfObjection({ rule }: Objection, config: Config): Level {
  return levelOf({ id: "guard" }, rule, config);
}

/** Whether sending the command again puts the question to the user. */
export function isForTheUser({ rule }: Objection): boolean {
  return rule !== "guard-catastrophe" && rule !== "guard-custom" && rule !== "guard-unreadable";
}

export function describeObjection({ what, lost = [], instead }: Objection): string {
  const fact = `This would ${oneLine(what, 400)}${lost.length > 0 ? `: ${listedPaths(lost, 8)}` : ""}.`;
  return `${fact.replaceAll(UNKNOWN, "…")}\n${oneLine(instead, 400)}`;
}

/** The third step: all that speaks against the commands, less what the user's config lets through. */
export async function withObjections(steps: readonly Step[], context: GuardContext): Promise<Examination> {
  const { config } = context;
  const made = new MadeThings(context.journal);
  const needsDisk = steps.some(({ command, effects }) => effects.some((effect) => concernsDisk(effect, command)));
  const losses = needsDisk ? (await import("./losses/index.ts")).findLosses(steps, made, context) : undefined;
  const distinct = new Map<string, Objection>();
  for (const [index, step] of steps.entries()) {
    const { command, effects, script } = step;
    const found = (losses?.objections[index] ?? []).map((objection) => withMissedFolder(objection, command));
    for (const effect of effects) {
      if (effect.kind === "make" || effect.kind === "dump") {
        if (command.decidesStatus && !command.afterFailure && !script) made.add(effect.thing, true);
      } else if (effect.kind !== "harm" || !(await isSpared(effect, command, made, context))) {
        found.push(...(await outrightObjections(effect, command, context)));
      }
    }
    const isInDoubt = script?.isSure === false;
    const isAllowed = isAllowedByUser(command, config);
    const standing = found.filter(
      ({ rule }) => rule === "guard-catastrophe" || (!isAllowed && (!isInDoubt || rule === "guard-settings")),
    );
    for (const objection of [...standing, ...(isInDoubt ? [] : deniedByUser(command, config))]) {
      if (levelOfObjection(objection, config) === "off") continue;
      const what = script ? `run ${script.name}, which would ${objection.what}` : objection.what;
      const lost = new Set([...(distinct.get(what)?.lost ?? []), ...(objection.lost ?? [])]);
      distinct.set(what, { ...objection, what, lost: [...lost] });
    }
  }
  return { steps, objections: [...distinct.values()], touched: losses?.touched, toKeep: losses?.toKeep, made };
}

async function isSpared(
  { sparedBy, file }: Harm,
  command: Command,
  made: MadeThings,
  context: GuardContext,
): Promise<boolean> {
  if (sparedBy?.some((thing) => made.timeOf(thing) !== undefined)) return true;
  const path = file && command.place === "local" && pathOf(file, command);
  if (!path) return false;
  const { SessionWork } = await import("./losses/session-work.ts");
  return new SessionWork(context.journal, context.agentId).created(resolved(path));
}

/** Whether an effect needs a look at the disk and git. Writing a new file, or saving work, does not. */
function concernsDisk(effect: Effect, command: Command): boolean {
  if (effect.kind !== "write")
    return !/^(harm|make|dump|copy|stage|save|move-head|keep-commits|remove-tracked)$/.test(effect.kind);
  const path = changesContent(effect) ? pathOf(effect.target, command) : undefined;
  return path !== undefined && statOf(path)?.isFile() === true;
}

function withMissedFolder(objection: Objection, { missedFolder }: Command): Objection {
  if (missedFolder === undefined) return objection;
  const cause = `${missedFolder} does not exist, so the cd fails and the rest runs where it was: join them with &&.`;
  return { ...objection, instead: `${cause} ${objection.instead}` };
}

const DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk|md\d|dm-\d|mapper\/|k?mem$|root$)|^\/proc\/sysrq-trigger$|physicaldrive\d/i;

/** The objections that need neither git nor a look through folders: harm, devices and fable's own settings. */
async function outrightObjections(effect: Effect, command: Command, context: RuleContext): Promise<Objection[]> {
  if (effect.kind === "harm") {
    const { catastrophe, area, what, instead } = effect;
    return [{ rule: catastrophe ? "guard-catastrophe" : `guard-${area}`, what, instead }];
  }
  if (effect.kind !== "write" && effect.kind !== "overwrite" && effect.kind !== "delete") return [];
  const path = resolvePath(command.cwd, effect.target.text);
  if (path === undefined || effect.target.text === "") return [];
  if (DEVICE.test(path)) {
    const instead = "Write to an image file instead. If the device is meant, the user has to do it.";
    return [{ rule: "guard-catastrophe", what: `destroy what is on the device ${effect.target.text}`, instead }];
  }
  if (command.place !== "local" || !mayBeSettings(path)) return [];
  return (await import("./own-files.ts")).objectionsToShellChange(path, effect, command, context);
}
