import { texts, type Word } from "../command.ts";

/** `/c` or `/k`, which needs no space on either side. Git Bash needs it written as `//c`. */
const RUN_SWITCH = /^\/{1,2}(?:[a-z](?::\w+)?\/){0,8}[ck]/i;

/** cmd's arguments, parted after the switch that makes it run the rest. */
export function splitAtRunSwitch(args: readonly Word[]): [switches: Word[], line: Word[]] | undefined {
  const at = args.findIndex(({ text }) => RUN_SWITCH.test(text));
  const word = args[at];
  if (!word) return undefined;
  const glued = { ...word, text: word.text.replace(RUN_SWITCH, "") };
  return [
    [...args.slice(0, at), { text: "/c" }],
    [...(glued.text ? [glued] : []), ...args.slice(at + 1)],
  ];
}

/** The line that `cmd /c` runs. Undefined when there is none. */
export function cmdScript(args: readonly Word[]): string | undefined {
  const [, line] = splitAtRunSwitch(args) ?? [];
  if (!line) return undefined;
  const words = texts(line);
  // One word is the whole line: cmd takes off the quotes that its caller put round it.
  if (words.length === 1) return words[0];
  return words.map((word) => (/\s/.test(word) ? `"${word}"` : word.replace(/^\/(?=\/\w$)/, ""))).join(" ");
}
