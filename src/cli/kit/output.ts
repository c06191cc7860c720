import { type ConsolaReporter, createConsola, LogLevels, type LogType } from "consola";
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

const LABELS: Readonly<Record<string, string>> = { warn: "warning: ", error: "error: " };

/** For pipes and agents. consola's own reporters would tag every line, or drop the backticks around a command. */
const plainReporter: ConsolaReporter = {
  log: ({ type, args }) => process.stderr.write(`${LABELS[type] ?? ""}${args.join(" ")}\n`),
};

const consola = createConsola({
  // Left to itself it would go quiet under NODE_ENV=test, and swallow a line that repeats.
  level: LogLevels.info,
  throttle: 0,
  stdout: process.stderr,
  formatOptions: { date: false },
  ...(usesColour(process.stdout) && usesColour(process.stderr) ? { fancy: true } : { reporters: [plainReporter] }),
});

function say(type: LogType): (message: string) => void {
  return (message) => consola[type]({ message: printable(message), badge: false });
}

/** Talk goes to stderr, so that results can be piped. `progress` says that a step begins. */
export const talk = { info: say("log"), progress: say("start"), warn: say("warn"), error: say("error") };

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Only call it when `hasTerminal()`. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  // consola draws its prompts on stdout, which may be a file that is waiting for the result.
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  try {
    return (await consola.prompt(question, { type: "confirm", initial: false })) === true;
  } finally {
    process.stdout.write = write;
  }
}
