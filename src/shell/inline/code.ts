import type { Command } from "../command.ts";
import { type Options, readOptions } from "../options.ts";
import { isNamed, READ_INTERPRETERS } from "../program-names.ts";

/** A program in another language, given on the command line or on standard input. */
export interface InlineCode {
  readonly language: "python" | "javascript" | "other";
  readonly text: string;
}

export function inlineCode(command: Command): InlineCode | undefined {
  if (!isNamed(command.program, READ_INTERPRETERS)) return undefined;
  const { options, codeFlags, language } = readInterpreterCall(command);
  const given = options.values(...codeFlags).map((word) => word.text);
  if (command.program === "deno" && options.operands[0]?.text === "eval") given.push(options.operands[1]?.text ?? "");
  const text = given.length > 0 ? given.join("\n") : runsItsInput(command) ? command.input : undefined;
  return text === undefined ? undefined : { language, text };
}

/** Whether an interpreter takes its program, and not just its data, from standard input. */
export function runsItsInput(command: Command): boolean {
  const { options, codeFlags } = readInterpreterCall(command);
  return !options.has(...codeFlags, "-m", "--version") && (options.operands[0]?.text ?? "-") === "-";
}

function readInterpreterCall({ program, args }: Command): {
  options: Options;
  codeFlags: string[];
  language: InlineCode["language"];
} {
  const language = program.startsWith("py") ? "python" : /^(ruby|perl|php)$/.test(program) ? "other" : "javascript";
  const flags = { python: "-c", javascript: "-e --eval -p --print -pe", other: program === "php" ? "-r" : "-e -E" }[
    language
  ];
  const valued = `${flags} ${language === "python" ? "-W -X" : "-r --require --import -M -I"}`;
  return { options: readOptions(args, { valued, stopAtOperand: true }), codeFlags: flags.split(" "), language };
}
