import { type Command, texts, type Word } from "../shell/command.ts";
import { printedText } from "../shell/printed.ts";
import type { Effect } from "./effect.ts";

/** Devices that give nothing, zeros or noise. */
export const BLANK_SOURCE = /^\/dev\/(null|zero|u?random)$/;

/** Files that a machine or an account cannot do without, and that nobody means to replace with one line. */
const VITAL_FILE = /^\/etc\/(passwd|shadow|group|sudoers|fstab)$|\/\.ssh\/(id_\w+|authorized_keys)$/;

/** What a command's `>` and `>>` do, whatever the program. */
export function redirectEffects(command: Command): Effect[] {
  return command.redirects.flatMap(({ mode, target }): Effect[] => {
    if (mode === "read" || /^(\/dev\/(null|std\w+|tty)|nul|)$/i.test(target.text)) return [];
    const replaces = mode === "write";
    if (replaces && printsOldVersion(command)) return [{ kind: "overwrite", target, reverts: true }];
    if (replaces && (reads(command, target) || VITAL_FILE.test(target.text))) return [{ kind: "overwrite", target }];
    if (replaces && printsNothing(command)) return [{ kind: "overwrite", target, printsNothing: true }];
    const isCopy = command.program === "cat" && command.args.length === 1;
    return [
      { kind: "write", target, replaces, content: printedText(command) ?? (isCopy ? command.args[0] : undefined) },
    ];
  });
}

function printsNothing(command: Command): boolean {
  if (/^(|:|true|false|exec)$/.test(command.program)) return true;
  if (command.program === "cat" && BLANK_SOURCE.test(texts(command.args).join())) return true;
  return printedText(command)?.trim() === "";
}

export function printsOldVersion({ program, args }: Command): boolean {
  const words = texts(args);
  const shows = program === "git" && (words.includes("show") || words.includes("cat-file"));
  // `:2:path` and `:3:path` are the sides of a conflict, and taking one is how it gets resolved.
  return shows && words.some((word) => /^(?!-|:[123]:)[^:]*:./.test(word));
}

/** The shell empties the file before `sort a > a` reads it. */
function reads(command: Command | undefined, target: Word): boolean {
  for (let stage = command; stage; stage = stage.pipedFrom) {
    const isFilter = /^(cat|sort|uniq|sed|awk|grep|head|tail|cut|jq|yq|tac|iconv|prettier)$/.test(stage.program);
    const inputs = stage.redirects.filter(({ mode }) => mode === "read").map((redirect) => redirect.target);
    if (texts([...inputs, ...(isFilter ? stage.args : [])]).includes(target.text)) return true;
  }
  return false;
}
