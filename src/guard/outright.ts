import type { RuleContext } from "../project/rule.ts";
import type { Command } from "../shell/command.ts";
import { resolvePath } from "../shell/paths.ts";
import type { Effect } from "./effect.ts";
import type { Objection } from "./objection.ts";
import { mayBeSettings } from "./settings-names.ts";

const DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk|md\d|dm-\d|mapper\/|k?mem$|root$)|^\/proc\/sysrq-trigger$|physicaldrive\d/i;

/** The objections that need neither git nor a look through folders: harm, devices and fable's own settings. */
export async function outrightObjections(effect: Effect, command: Command, context: RuleContext): Promise<Objection[]> {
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
