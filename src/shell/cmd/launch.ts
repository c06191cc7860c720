import { texts, type Word } from "../command.ts";

/** The line that `cmd /c` runs. Git Bash needs the switch written as `//c`. Undefined when there is none. */
export function cmdScript(args: readonly Word[]): string | undefined {
  const words = texts(args);
  const start = words.findIndex((word) => /^\/{1,2}[ck]$/i.test(word)) + 1;
  if (start === 0) return undefined;
  const rest = words.slice(start);
  // One word is the whole line: cmd takes off the quotes that its caller put round it.
  if (rest.length === 1) return rest[0];
  return rest.map((word) => (/\s/.test(word) ? `"${word}"` : word.replace(/^\/(?=\/\w$)/, ""))).join(" ");
}
