import { Checks } from "../../headless/checks.ts";
import { dollars, stopwatch } from "../../headless/meter.ts";
import { RELAY_EXITS, runRelay } from "../../headless/relay/relay.ts";
import { Failure } from "../../system/errors.ts";
import { counted, oneLine, printable } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { print, printJson } from "../kit/output.ts";
import { CLAUDE_ARGUMENTS, openClient, openProjectAt, PROJECT_FLAGS, SESSION_FLAGS } from "../kit/unattended.ts";

const DEFAULT_ITERATIONS = 10;
const QUOTED = /"[^"]*"|'[^']*'/g;

// A bad variable exits 1, not 2, because 2 means "cap reached" to a relay's callers.
function iterationsFromVariable(): number {
  const given = process.env.FABLE_RELAY_MAX_ITER?.trim();
  if (!given) return DEFAULT_ITERATIONS;
  if (/^\d+$/.test(given) && Number(given) > 0) return Number(given);
  throw new Failure(`FABLE_RELAY_MAX_ITER must be a whole number, 1 or more, not "${oneLine(given)}".`);
}

/** Words, with quotes around those that hold spaces. Nothing is expanded, and a backslash is part of a path. */
function argumentsFromVariable(): string[] {
  const given = process.env.FABLE_RELAY_CLAUDE_ARGS ?? "";
  if (/["']/.test(given.replace(QUOTED, ""))) throw new Failure("FABLE_RELAY_CLAUDE_ARGS has an unclosed quote.");
  const words = given.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(QUOTED, (part) => part.slice(1, -1)));
}

export default defineCommand({
  meta: {
    description: "Work through PROGRESS.md or the ledger, with a fresh session for each milestone",
    details:
      "It ends when .fable/DONE is written and the checks pass. Run it again to resume. " +
      "Exits 0 done, 1 cannot start, 2 a cap is reached, 3 no progress, 4 sessions keep failing, 130 interrupted. " +
      "FABLE_RELAY_CLAUDE_ARGS holds further arguments for Claude Code.",
    examples: [
      "fable relay --max-iter 20 --max-cost 25",
      'fable relay -- --allowedTools "Bash(git add *)" "Bash(git commit *)"',
    ],
  },
  args: {
    claude_arg: CLAUDE_ARGUMENTS,
    "max-iter": {
      type: "string",
      valueHint: "N",
      number: { whole: true, minimum: 1 },
      description: `Most sessions (default: $FABLE_RELAY_MAX_ITER, else ${DEFAULT_ITERATIONS})`,
    },
    ...PROJECT_FLAGS,
    ...SESSION_FLAGS,
  },
  async run({ args }) {
    const maxIterations = args["max-iter"] ?? iterationsFromVariable();
    const { project, config } = await openProjectAt(args.cwd);
    const client = openClient(args, [...argumentsFromVariable(), ...args.claude_arg]);
    const checks = new Checks(args.check, config);
    const options = { checks, maxIterations, model: args.model, maxFileMiB: config.snapshots.maxFileMiB };
    const { ending, message, iterations, record } = await runRelay(client, project, options);

    const { meter } = client;
    const summary = { done: ending === "done", ending, message, iterations, ...meter.totals };
    record.writeJson("summary.json", summary);
    const totals = `${counted(iterations, "iteration")}, ${stopwatch(meter.seconds)}, ${dollars(meter.spentUsd)}`;
    if (args.json) printJson({ ...summary, folder: record.path });
    else print(`${printable(message)}\n${totals}. Records: ${record.path}`);
    return RELAY_EXITS[ending];
  },
});
