import type { Command } from "../command.ts";
import type { Script, ScriptStart } from "../script.ts";
import { applyShellOptions } from "./builtins.ts";
import type { Context } from "./shell.ts";
import { readText, readToExit } from "./walk.ts";

/** Lists the commands of a bash script with their wrappers still on. Throws `PastLimit`. */
export function readBash(script: Script, start: ScriptStart): Command[] {
  const options = new Set<string>();
  applyShellOptions(script.shellOptions ?? [], options);
  const context: Context = {
    shell: {
      cwd: start.cwd,
      folderStack: [],
      variables: new Map(script.name && [["0", [script.name]]]),
      otherValues: new Map(),
      exported: new Set(),
      positional: script.positional ?? [],
      functions: new Map(),
      options,
      traps: new Set(),
    },
    surroundings: start.surroundings,
    place: start.place,
    budget: start.budget,
    depth: start.depth,
    commands: [],
    unknownSource: script.unknownSource,
    calling: [],
    status: { passedOn: true, errexitApplies: true, exitCounts: true },
    stdin: script.stdin ?? {},
    redirects: [],
    background: false,
    afterFailure: false,
  };
  readToExit(() => readText(script.text, context), context);
  return context.commands;
}
