import type { Word } from "./command.ts";

/** A command line split the way getopt splits it. Flags keep their dashes: `-f`, `--force`. */
export interface Options {
  readonly operands: readonly Word[];
  /** How many operands came before `--`; undefined without one. */
  readonly beforeSeparator: number | undefined;
  has(...flags: string[]): boolean;
  values(...flags: string[]): Word[];
}

interface OptionSyntax {
  /** The flags that take a value, separated by spaces: `-u --user`. */
  readonly valued?: string;
  /** Everything from the first operand on is an operand, as for programs that run another program. */
  readonly stopAtOperand?: boolean;
}

/** Reads `-rf`, `-n5`, `-n 5`, `--name=value`, `--name value` and `--`. */
export function readOptions(args: readonly Word[], syntax: OptionSyntax = {}): Options {
  const valued = syntax.valued?.split(" ") ?? [];
  const flags: [flag: string, value: Word | undefined][] = [];
  const operands: Word[] = [];
  let beforeSeparator: number | undefined;
  let ended = false;
  let waiting: string | undefined;

  for (const word of args) {
    const { text } = word;
    if (waiting !== undefined) {
      flags.push([waiting, word]);
      waiting = undefined;
    } else if (ended || text === "-" || !text.startsWith("-")) {
      operands.push(word);
      ended ||= syntax.stopAtOperand === true;
    } else if (text === "--") {
      beforeSeparator = operands.length;
      ended = true;
    } else if (valued.includes(text)) {
      waiting = text;
    } else if (text.startsWith("--")) {
      const equals = text.indexOf("=");
      flags.push(equals < 0 ? [text, undefined] : [text.slice(0, equals), { ...word, text: text.slice(equals + 1) }]);
    } else {
      for (let at = 1; at < text.length; at++) {
        const flag = `-${text[at]}`;
        if (!valued.includes(flag)) {
          flags.push([flag, undefined]);
          continue;
        }
        if (at + 1 < text.length) flags.push([flag, { ...word, text: text.slice(at + 1) }]);
        else waiting = flag;
        break;
      }
    }
  }
  if (waiting !== undefined) flags.push([waiting, undefined]);

  return {
    operands,
    beforeSeparator,
    has: (...wanted) => flags.some(([flag]) => wanted.includes(flag)),
    values: (...wanted) => flags.flatMap(([flag, value]) => (value && wanted.includes(flag) ? [value] : [])),
  };
}
