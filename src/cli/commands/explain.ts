import { enclosingSessionId } from "../../clients/index.ts";
import { type Examination, examine } from "../../guard/examine.ts";
import { describeEffect, shownText, spell } from "../../guard/explanation.ts";
import { describeObjection, isForTheUser, levelOfObjection } from "../../guard/objections.ts";
import type { Config } from "../../project/config/config.ts";
import { sessionJournal } from "../../project/state/journal.ts";
import { texts } from "../../shell/command.ts";
import { tidyPath } from "../../shell/paths.ts";
import { decodeText } from "../../system/encoding.ts";
import { shellQuote } from "../../system/shell.ts";
import { readStandardInput } from "../../system/stdin.ts";
import { oneLine, printable } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { paint, print, printJson } from "../kit/output.ts";

type Outcome = "pass" | "warn" | "ask" | "deny";

function outcomeOf({ objections }: Examination, config: Config): Outcome {
  const stopping = objections.filter((objection) => levelOfObjection(objection, config) === "block");
  if (stopping.length === 0) return objections.length > 0 ? "warn" : "pass";
  return stopping.every(({ rule }) => rule === "guard-settings") ? "ask" : "deny";
}

function asJson({ steps, objections }: Examination, verdict: Outcome): object {
  return {
    verdict,
    commands: steps.map(({ command, effects }) => ({
      program: command.program,
      args: texts(command.args).map(shownText),
      cwd: command.cwd ?? null,
      place: command.place,
      wrappers: command.wrappers,
      effects: effects.map((effect) => ({ kind: effect.kind, description: describeEffect(effect) })),
    })),
    objections: objections.map((objection) => ({
      rule: objection.rule,
      message: describeObjection(objection),
      lost: objection.lost ?? [],
      userMayAllow: isForTheUser(objection),
    })),
  };
}

function asText({ steps, objections }: Examination, verdict: Outcome, cwd: string): string {
  const section = (title: string, lines: readonly string[], otherwise: string): string =>
    [paint.heading(title), ...(lines.length > 0 ? lines : [otherwise]).map((line) => `  ${line}`)].join("\n");
  const commands = steps.map(({ command }) => {
    const notes = [
      command.wrappers.length > 0 && `through ${command.wrappers.join(", ")}`,
      command.place === "local" ? command.cwd !== cwd && `in ${command.cwd ?? "an unknown folder"}` : command.place,
    ].filter(Boolean);
    return oneLine(spell(command)) + (notes.length > 0 ? paint.dim(`  (${oneLine(notes.join("; "))})`) : "");
  });
  const effects = steps.flatMap((step) =>
    step.effects.map((effect) => oneLine(`${step.command.program || "the shell"} ${describeEffect(effect)}`)),
  );
  const objected = objections.flatMap((objection) =>
    printable(`[${objection.rule}] ${describeObjection(objection)}`).split("\n"),
  );
  const colour = { pass: paint.good, warn: paint.warn, ask: paint.warn, deny: paint.bad }[verdict];
  const recourse = verdict === "deny" && objections.every(isForTheUser) ? " (the user can let it through)" : "";
  return [
    section("Commands", commands, "None."),
    section("Effects", effects, "None that the guard knows of."),
    section("Objections", objected, "Nothing that the guard can see would be lost."),
    `Verdict: ${colour(verdict)}${recourse}`,
  ].join("\n\n");
}

export default defineCommand({
  meta: {
    description: "Show the guard's verdict on a command, without running it",
    details:
      "Shows how the text was read, what its commands would do, and what would be lost in this folder as it stands. " +
      "Exits with 1 if the guard would deny the command or ask about it.",
    examples: [
      "fable explain 'git reset --hard'",
      "fable explain --shell powershell 'Remove-Item -Recurse src'",
      "fable explain --json -- rm -rf build",
    ],
  },
  args: {
    command: {
      type: "positional",
      description: "The command in quotes or as words, or `-` to read it from standard input",
      multiple: true,
      isCommandLine: true,
    },
    shell: {
      type: "enum",
      options: ["bash", "powershell", "cmd"],
      description: "The language of the command (default: bash)",
    },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const { project, config } = await openProject();
    const words = args.command;
    const quoted = words.map((word) => (words.length > 1 && /^$|[\s']/.test(word) ? shellQuote(word) : word));
    const text = words.join() === "-" ? decodeText(readStandardInput()).text : quoted.join(" ");
    const journal = sessionJournal(enclosingSessionId() ?? "none");
    const examination = await examine(text, args.shell ?? "bash", { project, config, journal });
    const verdict = outcomeOf(examination, config);
    if (args.json) printJson(asJson(examination, verdict));
    else print(asText(examination, verdict, tidyPath(project.cwd)));
    return verdict === "deny" || verdict === "ask" ? 1 : 0;
  },
});
