import type { Command } from "../shell/command.ts";
import type { Check } from "./check.ts";
import { filesReached } from "./imports.ts";
import { readSigns } from "./output.ts";
import { programOf, testArguments } from "./programs.ts";
import { recogniseCheck } from "./recognise.ts";
import { readSelection } from "./selection.ts";
import { BUILD_PASSED } from "./summaries.ts";
import { visibilityOf } from "./visibility.ts";

export interface CommandCheck {
  readonly command: Command;
  readonly check: Check;
}

function programCheck(command: Command): Check | undefined {
  const program = programOf(command);
  const targets = program && command.cwd ? filesReached(program, command.cwd) : [];
  return targets.length > 0 ? { kind: "run", targets, filters: [] } : undefined;
}

/** The known runners in a line and, if they count, its runs of code that lies on this disk. */
export function knownChecks(commands: readonly Command[], withPrograms: boolean): CommandCheck[] {
  return commands.flatMap((command) => {
    const check = recogniseCheck(command) ?? (withPrograms ? programCheck(command) : undefined);
    return check ? [{ command, check }] : [];
  });
}

/** A runner that no table lists shows itself: it is asked for tests, and it sums them up. */
export function unlistedRunner(commands: readonly Command[], output: string): CommandCheck[] {
  const command = commands.findLast(testArguments);
  if (!command) return [];
  const { testsPassed, testsFailed } = readSigns(output, visibilityOf(command, commands).ownWords ?? []);
  const summary = testsFailed ?? testsPassed;
  if (summary === undefined || BUILD_PASSED.test(summary)) return [];
  return [{ command, check: { kind: "test", ...readSelection(testArguments(command) ?? []) } }];
}
