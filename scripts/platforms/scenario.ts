import type { Ability, Machine } from "./machines.ts";
import type { Stage } from "./stage.ts";

export interface Scenario {
  readonly name: string;
  readonly needs?: Ability | "windows";
  /** Throws if the binary misbehaves. */
  play(stage: Stage): void;
}

export function fits({ needs }: Scenario, machine: Machine): boolean {
  return needs === undefined || (needs === "windows" ? machine.windows : machine.abilities.includes(needs));
}

export const DENIED = /"permissionDecision":"deny"/;
export const HELD = /"decision":"block"/;
