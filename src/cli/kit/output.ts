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

function say(label: string, colour: number): (message: string) => void {
  return (message) => {
    const prefix = label && usesColour(process.stderr) ? `\x1b[${colour}m${label}\x1b[0m` : label;
    process.stderr.write(`${prefix}${printable(message)}\n`);
  };
}

/** Talk goes to stderr, so that results can be piped. */
export const talk = { info: say("", 0), warn: say("warning: ", 33), error: say("error: ", 31) };

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Only call it when `hasTerminal()`. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  for await (const line of console) return /^y(es)?$/i.test(line.trim());
  return false;
}
