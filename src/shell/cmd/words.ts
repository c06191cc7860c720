import { UNKNOWN, type Word } from "../command.ts";
import { inheritedVariable } from "../windows/environment.ts";
import type { Session } from "../windows/session.ts";

/** Stands on both sides of an unset variable's name until the line has been split into words. */
const UNSET = "\uFFF9";

/** Splits a Windows command line, where only double quotes group. cmd's own commands also split at `,`, `;` and `=`. */
export function splitWords(line: string, splitter: "program" | "built-in" = "program"): Word[] {
  const pattern = splitter === "program" ? /(?:\\"|"(?:\\"|[^"])*"?|[^\s"])+/g : /(?:"[^"]*"?|[^\s",;=]+)+/g;
  return [...line.matchAll(pattern)].map(([written]) =>
    toWord(splitter === "program" ? written.replace(/\\(")|"/g, "$1") : written.replaceAll('"', "")),
  );
}

export function toWord(marked: string): Word {
  const pieces = marked.split(UNSET);
  const text = pieces.filter((_, index) => index % 2 === 0).join("");
  const unset = pieces.filter((_, index) => index % 2 === 1);
  return {
    text,
    glob: /[*?]/.test(text) || undefined,
    unresolved: text.includes(UNKNOWN) || undefined,
    assumedEmpty: unset.length > 0 ? unset : undefined,
  };
}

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
