import { eitherShellLine, hintAt, posixLine, powershellLine } from "../hook-line.ts";
import type { HookItem, Registration, Scope } from "../setup.ts";

/**
 * Exec form needs no shell, but a teammate without the program would get an error at every call. And Copilot, which
 * runs the hooks of a project's two files as well, drops `args`.
 */
function commandFields(program: readonly string[], { event }: Registration, scope: Scope): object {
  if (scope === "project") {
    return { command: eitherShellLine({ program, hint: hintAt(event) }) };
  }
  const forCopilot = scope === "local" && { bash: posixLine({ program }), powershell: powershellLine({ program }) };
  return { command: program[0], args: [...program.slice(1), "hook"], ...forCopilot };
}

/** A group of one hook for each. */
export function hookItems(
  program: readonly string[],
  wanted: readonly Registration[],
  scope: Scope = "user",
): HookItem[] {
  return wanted.map((one) => [
    one.event,
    {
      matcher: one.matcher,
      hooks: [{ type: "command", ...commandFields(program, one, scope), timeout: one.timeoutSeconds }],
    },
  ]);
}
