import type { Config } from "../project/config/config.ts";
import { type Command, texts } from "../shell/command.ts";
import { fitsWildcard } from "../shell/wildcard.ts";
import type { Objection } from "./objections.ts";

/** A deny rule names a program and words that follow in that order, with any others between them. */
export function deniedByUser(command: Command, { guard }: Config): Objection[] {
  return guard.deny.flatMap((rule): Objection[] => {
    const { command: pattern, reason } = typeof rule === "string" ? { command: rule, reason: undefined } : rule;
    const [program = "", ...wanted] = wordsOf(pattern);
    const matches = layersOf(command).some((layer) => {
      let found = 0;
      for (const arg of texts(layer.args)) if (fits(wanted[found], arg, layer)) found++;
      return isProgram(program, layer) && wanted.slice(found).every((word) => word === "*");
    });
    const instead = reason ?? "Find another way, or ask the user to run it.";
    return matches
      ? [{ rule: "guard-custom", what: `break the rule against \`${pattern}\` in fable's config`, instead }]
      : [];
  });
}

/** An allow rule must account for every word, or allowing `rm -rf data` would allow `rm -rf data src`. */
export function isAllowedByUser(command: Command, { guard }: Config): boolean {
  return guard.allow.some((pattern) => {
    const [program = "", ...wanted] = wordsOf(pattern);
    const isOpenEnded = wanted.at(-1) === "*";
    const fixed = isOpenEnded ? wanted.slice(0, -1) : wanted;
    return layersOf(command).some((layer) => {
      const args = texts(layer.args);
      const fitsAll = fixed.every((word, index) => index < args.length && fits(word, args[index] ?? "", layer));
      return isProgram(program, layer) && fitsAll && (isOpenEnded || args.length === fixed.length);
    });
  });
}

function wordsOf(pattern: string): string[] {
  return [...pattern.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word);
}

function layersOf(command: Command): Command[] {
  return command.wrappedBy ? [command, ...layersOf(command.wrappedBy)] : [command];
}

function isProgram(pattern: string, command: Command): boolean {
  return pattern !== "" && (fits(pattern, command.program, command) || fits(pattern, command.invoked, command));
}

function fits(pattern: string | undefined, text: string, { dialect }: Command): boolean {
  return pattern !== undefined && fitsWildcard(pattern, text, dialect !== "bash");
}
