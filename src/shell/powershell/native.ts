import { splitAtRunSwitch } from "../cmd/launch.ts";
import { literal, type Word } from "../command.ts";
import type { Given } from "./parameters.ts";
import type { Scope } from "./scope.ts";
import { concatenate } from "./values.ts";

/** The arguments of a program, or of a cmdlet whose parameters are not known, as they were written. */
export function plainWords(given: readonly Given[], scope: Scope): Word[] {
  return given.flatMap(({ name, value }): Word[] => {
    if (name === undefined) {
      return (value ?? []).map(({ block: _block, table: _table, ...word }) => ({
        ...scope.expandTilde(word),
        glob: /^[^\s*?]*[*?]\S*$/.test(word.text) || undefined,
      }));
    }
    if (!value) return [literal(`-${name}`)];
    return [concatenate([literal(`-${name}`), concatenate(value, ",", scope.effort)], ":", scope.effort)];
  });
}

/**
 * cmd gets one line, not arguments. PowerShell quotes each word that has a space and escapes nothing in it,
 * then cmd drops the first and last quote of a line that starts with one.
 */
export function cmdWords(words: readonly Word[], scope: Scope): readonly Word[] {
  const [switches, rest] = splitAtRunSwitch(words) ?? [];
  if (!switches || !rest) return words;
  const quoted = rest.map((word) => (/\s/.test(word.text) ? { ...word, text: `"${word.text}"` } : word));
  const line = scope.toWord(quoted);
  const namesProgram = /^"[a-z]:[^"]*\.(?:exe|cmd|bat)"[^"]*$/i.test(line.text);
  const text = namesProgram ? line.text : line.text.replace(/^"([\s\S]*)"/, "$1");
  return [...switches, { ...line, text }];
}
