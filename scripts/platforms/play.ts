import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../../src/system/errors.ts";
import { COMMAND_SCENARIOS } from "./commands.ts";
import { HOOK_SCENARIOS } from "./hooks.ts";
import type { Machine } from "./machines.ts";
import type { Scenario } from "./scenario.ts";
import { Stage } from "./stage.ts";

export const SCENARIOS: readonly Scenario[] = [...COMMAND_SCENARIOS, ...HOOK_SCENARIOS];

/** What went wrong, if anything. A rule that throws lets its action through, so only the incidents show that. */
export function faultIn(scenario: Scenario, machine: Machine, binary: string): string | undefined {
  try {
    scenario.play(new Stage(machine, binary));
  } catch (error) {
    return errorMessage(error);
  }
  const incidents = join(machine.state, "incidents.jsonl");
  return existsSync(incidents) ? readFileSync(incidents, "utf8") : undefined;
}
