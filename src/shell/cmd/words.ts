import { UNKNOWN, type Word } from "../command.ts";

/** Stands on both sides of an unset variable's name until the line has been split into words. */
export const UNSET = "\uFFF9";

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
