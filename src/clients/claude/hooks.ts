import type { HookItem, Registration } from "../setup.ts";

/** A group of one hook for each. Exec form needs no shell, so it reads the same on every system. */
export function hookItems([command, ...args]: readonly string[], wanted: readonly Registration[]): HookItem[] {
  return wanted.map(({ event, matcher, timeoutSeconds: timeout }) => [
    event,
    { matcher, hooks: [{ type: "command", command, args: [...args, "hook"], timeout }] },
  ]);
}
