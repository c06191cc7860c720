import { type ConsolaReporter, createConsola, LogLevels, type LogType } from "consola/core";
import { printable } from "../../system/wording.ts";

export function usesColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

function style(code: string): (text: string) => string {
  return (text) => (usesColour(process.stdout) ? `\x1b[${code}m${text}\x1b[0m` : text);
}

/** Colours for results. Text from outside goes through `printable` or `oneLine` first. */
export const paint = { good: style("32"), bad: style("31"), warn: style("33"), dim: style("2"), heading: style("1;4") };

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** JSON's own escapes stop at U+001F, but a terminal also obeys the control characters from U+007F on. */
export function printJson(value: unknown): void {
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  print(JSON.stringify(value, undefined, 2).replace(/[\x7f-\x9f]/g, escaped));
}

/** Rows as left-aligned columns, measured as a terminal shows them. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, Bun.stringWidth(cell));
  }
  const padded = (cell: string, index: number): string =>
    cell + " ".repeat((widths[index] ?? 0) - Bun.stringWidth(cell));
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

const COLOURED_LABELS: Readonly<Record<string, string>> = {
  start: "\x1b[35m◐\x1b[0m ",
  warn: "\x1b[33mwarning:\x1b[0m ",
  error: "\x1b[31merror:\x1b[0m ",
};
const LABELS: Readonly<Record<string, string>> = { warn: "warning: ", error: "error: " };

/** consola's own reporters write to stdout, and drop the backticks and underscores from a user's command. */
const reporter: ConsolaReporter = {
  log({ type, args }) {
    const label = (usesColour(process.stderr) ? COLOURED_LABELS : LABELS)[type] ?? "";
    process.stderr.write(`${label}${printable(args.join(" "))}\n`);
  },
};

// Left to itself it would go quiet under NODE_ENV=test, and swallow a line that repeats.
const consola = createConsola({ level: LogLevels.info, throttle: 0, reporters: [reporter] });

function say(type: LogType): (message: string) => void {
  return (message) => consola[type](message);
}

/** Talk goes to stderr, so that results can be piped. `progress` says that a step begins. */
export const talk = { info: say("info"), progress: say("start"), warn: say("warn"), error: say("error") };

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Only call it when `hasTerminal()`. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  // Only the full build can ask, and loading it would add a third to every other command's start.
  const { consola: asker } = await import("consola");
  // It draws its prompts on stdout, which may be a file that is waiting for the result.
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  try {
    // At the end of the input the prompt never settles.
    const ended = new Promise((resolve) => process.once("beforeExit", () => resolve(false)));
    return (await Promise.race([asker.prompt(question, { type: "confirm", initial: false }), ended])) === true;
  } finally {
    process.stdout.write = write;
  }
}
