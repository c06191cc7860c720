import type { Config } from "../project/config/config.ts";
import { type Level, levelOf } from "../project/rule.ts";
import { UNKNOWN } from "../shell/command.ts";
import { listedPaths, oneLine } from "../system/wording.ts";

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
