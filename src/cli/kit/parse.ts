import { UsageError } from "../../system/errors.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";
import type { Command, Flag, Flags, Input } from "./command.ts";

/** `-`, `-1` and "- a bullet" are text. */
function looksLikeFlag(word: string): boolean {
  return /^--?[a-zA-Z][\w-]*(=|$)/.test(word);
}

function findFlag(written: string, flags: Flags): [string, Flag] {
  const found = Object.entries(flags).find(([name, flag]) => written === `--${name}` || written === `-${flag.short}`);
  if (found) return found;
  const known = Object.keys(flags).map((name) => `--${name}`);
  throw new UsageError(`Unknown flag ${oneLine(written)}.${didYouMean(written, [...known, "--help"])}`);
}

function requireChoice(label: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value)) return;
  // "global" is two letters away from "local", and means the opposite.
  const hint = didYouMean(
    value,
    choices.filter((choice) => choice[0] === value[0]?.toLowerCase()),
  );
  throw new UsageError(`${label} must be one of ${choices.join(", ")}, not "${oneLine(value)}".${hint}`);
}

function readValue(name: string, flag: Flag, value: string): string | number {
  if (flag.type === "choice") requireChoice(`--${name}`, value, flag.choices);
  if (flag.type !== "number") return value;
  const minimum = flag.minimum ?? 0;
  if ((flag.whole ? /^\d+$/ : /^\d*\.?\d+$/).test(value) && Number(value) >= minimum) return Number(value);
  throw new UsageError(
    `--${name} must be a ${flag.whole ? "whole " : ""}number, ${minimum} or more, not "${oneLine(value)}".`,
  );
}

function checkOperands(given: readonly string[], { operands = [] }: Command): void {
  for (const [index, operand] of operands.entries()) {
    const word = given[index];
    if (word === undefined && !operand.optional) throw new UsageError(`${operand.name} is missing.`);
    if (word !== undefined && operand.choices) requireChoice(operand.name, word, operand.choices);
  }
  const extra = given[operands.length];
  if (extra === undefined || operands.at(-1)?.many) return;
  const hint = operands.length > 0 ? " Put text that holds spaces in quotes." : "";
  throw new UsageError(`Unexpected argument "${oneLine(extra)}".${hint}`);
}

function belongsToCommandLine(word: string, given: readonly string[], { operands, flags = {} }: Command): boolean {
  const hasBegun = operands?.[0]?.isCommandLine === true && /^\S+$/.test(given[0] ?? "");
  return hasBegun && !Object.keys(flags).some((name) => word === `--${name}` || word.startsWith(`--${name}=`));
}

export function isHelpFlag(word: string | undefined): boolean {
  return word === "--help" || word === "-h";
}

/** Help wins over any mistake beside it, but the `-h` of `fable explain shutdown -h now` is not ours. */
export function asksForHelp(args: readonly string[], command: Command): boolean {
  const takesValue = (word = ""): boolean => (command.flags?.[word.slice(2)]?.type ?? "boolean") !== "boolean";
  const given: string[] = [];
  for (const [index, word] of args.entries()) {
    if (word === "--") return false;
    if (isHelpFlag(word) && !belongsToCommandLine(word, given, command)) return true;
    if (!looksLikeFlag(word) && !takesValue(args[index - 1])) given.push(word);
  }
  return false;
}

/** Stricter than citty's parser, which lets unknown flags pass, takes a flag as a value and loses `--`. */
export function parseInput(args: readonly string[], command: Command): Input<Flags> {
  const definitions = command.flags ?? {};
  const flags: Record<string, unknown> = {};
  for (const [name, { type }] of Object.entries(definitions)) {
    flags[name] = type === "boolean" ? false : type === "list" ? [] : undefined;
  }
  const operands: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const isPassedOn = belongsToCommandLine(word, operands, command);
    if (word === "--" && !isPassedOn) break;
    if (isPassedOn || !looksLikeFlag(word)) {
      operands.push(word);
      continue;
    }
    const [written = word, attached] = word.split(/=(.*)/s);
    const [name, flag] = findFlag(written, definitions);
    if (flag.type === "boolean") {
      if (attached !== undefined) throw new UsageError(`--${name} takes no value.`);
      flags[name] = true;
      continue;
    }
    const next = rest[0];
    const value = attached ?? (next === undefined || next === "--" || looksLikeFlag(next) ? undefined : rest.shift());
    if (value === undefined) throw new UsageError(`--${name} needs a value.`);
    if (flag.type === "list") (flags[name] as string[]).push(value);
    else if (flags[name] !== undefined) throw new UsageError(`--${name} is given twice.`);
    else flags[name] = readValue(name, flag, value);
  }
  if (!command.afterDashes) operands.push(...rest.splice(0));
  checkOperands(operands, command);
  return { flags, operands, afterDashes: rest } as Input<Flags>;
}
