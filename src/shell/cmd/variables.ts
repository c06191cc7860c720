import { UNKNOWN } from "../command.ts";
import { inheritedVariable } from "../windows/environment.ts";
import type { Session } from "../windows/session.ts";
import { UNSET } from "./words.ts";

function lookUp(name: string, session: Session): string | undefined {
  if (/^cd$/i.test(name)) return session.cwd?.replaceAll("/", "\\") ?? UNKNOWN;
  if (/^(?:random|date|time|errorlevel)$/i.test(name)) return UNKNOWN;
  return session.env[name.toUpperCase()] ?? inheritedVariable(name, session.surroundings);
}

/** Replaces `%NAME%` and `!NAME!`. An unset `%NAME%` is read as empty, as in a batch file. */
export function expandVariables(line: string, session: Session): string {
  let length = line.length;
  return line.replace(/([%!])([a-z_][\w()]*)(:[^%!\s]*)?\1/gi, (written, mark, name, edit) => {
    const value = lookUp(name, session);
    length += value?.length ?? 0;
    session.effort.spendText(length);
    if (value === undefined) return mark === "%" ? `${UNSET}${name}${UNSET}` : written;
    return edit ? UNKNOWN : value;
  });
}

/** Replaces a loop's `%f`, `%%f` and `%~f`. Modifiers that cut the path up give an unknown value. */
export function expandLoopVariable(line: string, variable: string, value: string): string {
  return line.replace(/%%?(~[fdpnxs]*?)?([^\s~%])(?![a-z])/gi, (written, modifiers, name) => {
    if (name !== variable) return written;
    if (modifiers === undefined) return value;
    return /^~f?$/i.test(modifiers) ? value.replaceAll('"', "") : UNKNOWN;
  });
}
