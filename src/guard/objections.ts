import type { Effect } from "../programs/effect.ts";
import { mayLoseWork, type Step } from "../programs/effect.ts";
import type { RuleContext } from "../project/rule.ts";
import type { Command } from "../shell/command.ts";
import { resolvePath } from "../shell/paths.ts";
import type { Examination } from "./examine.ts";
import { levelOfObjection, type Objection } from "./objection.ts";
import { mayBeSettings } from "./settings-names.ts";
import { deniedByUser, isAllowedByUser } from "./user-rules.ts";

/** The third step: all that speaks against the commands, less what the user's config lets through. */
export async function withObjections(steps: readonly Step[], context: RuleContext): Promise<Examination> {
  const { config } = context;
  const needsDisk = steps.some(({ effects }) => effects.some(mayLoseWork));
  const losses = needsDisk ? await (await import("./losses/index.ts")).findLosses(steps, context) : undefined;
  const distinct = new Map<string, Objection>();
  for (const [index, { command, effects }] of steps.entries()) {
    const found = (losses?.objections[index] ?? []).map((objection) => withMissedFolder(objection, command));
    for (const effect of effects) {
      found.push(...(await outrightObjections(effect, command, context)));
    }
    const standing = isAllowedByUser(command, config)
      ? found.filter(({ rule }) => rule === "guard-catastrophe")
      : found;
    for (const objection of [...standing, ...deniedByUser(command, config)]) {
      if (levelOfObjection(objection, config) === "off") continue;
      const lost = new Set([...(distinct.get(objection.what)?.lost ?? []), ...(objection.lost ?? [])]);
      distinct.set(objection.what, { ...objection, lost: [...lost] });
    }
  }
  return { steps, objections: [...distinct.values()], touched: losses?.touched ?? [] };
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
