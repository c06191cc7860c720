import type { Reading, Surroundings } from "../command.ts";
import { Budget } from "../limits.ts";
import { runText } from "./evaluate.ts";
import { Scope } from "./scope.ts";

/** The commands that a PowerShell text would run. Bad syntax is read as far as it goes. */
export function readPowerShell(text: string, surroundings: Surroundings, budget: Budget = new Budget()): Reading {
  const scope = new Scope("powershell", surroundings, budget);
  return scope.read(() => runText(text, scope));
}
