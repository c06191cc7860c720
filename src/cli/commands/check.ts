import { type CheckRequest, type CheckRun, runCheck } from "../../checks/receipts/run-check.ts";
import type { Config } from "../../project/config/config.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { shellQuote } from "../../system/shell.ts";
import { didYouMean, listed, oneLine } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { printJson, talk } from "../kit/output.ts";

function chosenChecks({ checks }: Config, name: string | undefined): [name: string, line: string][] {
  const names = Object.keys(checks);
  if (name !== undefined && !names.includes(name)) {
    const known = names.length > 0 ? `Declared: ${listed(names, 20)}.` : "To run a command, put `--` before it.";
    throw new UsageError(`There is no check named "${oneLine(name)}".${didYouMean(name, names)} ${known}`);
  }
  if (names.length === 0) {
    throw new Failure(
      "This project declares no checks. Run `fable init` to detect them, or name a command: `fable check -- npm test`.",
    );
  }
  const chosen = Object.entries(checks).filter(([each]) => name === undefined || each === name);
  const empty = chosen.find(([, line]) => line.trim() === "");
  if (empty)
    throw new Failure(`The check "${oneLine(empty[0])}" has no command. Give it one under "checks" in the config.`);
  return chosen;
}

async function runDeclared(name: string | undefined, request: CheckRequest): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  for (const [each, line] of chosenChecks(request.config, name)) {
    if (request.show === "live") talk.progress(`${oneLine(each)}: ${oneLine(line)}`);
    const run = await runCheck(line, { ...request, name: each });
    runs.push(run);
    if (run.interrupted) break;
  }
  const failed = runs.filter(({ receipt }) => receipt.outcome !== "passed").map(({ receipt }) => receipt.name ?? "");
  if (runs.length > 1)
    talk.info(failed.length > 0 ? `Not passed: ${listed(failed, 20)}.` : `All ${runs.length} checks passed.`);
  return runs;
}

async function runGiven(words: readonly string[], request: CheckRequest): Promise<CheckRun> {
  // One word is a whole command line in quotes. Several are a program and its arguments.
  const line = words.length === 1 ? words.join("") : words.map(shellQuote).join(" ");
  if (line.trim() === "") throw new UsageError("The command after `--` is empty.");
  const run = await runCheck(line, { ...request, cwd: request.project.cwd });
  if (!run.isCheck) {
    talk.warn(
      'That is not a check that fable knows, so the done gate ignores it. If it is one, declare it under "checks".',
    );
  }
  return run;
}

function runJson({ receipt, isCheck, exitCode, milliseconds }: CheckRun): object {
  const { name = null, command, outcome, line, tree = null } = receipt;
  return { name, command, outcome, line, exitCode, isCheck, snapshot: tree, milliseconds: Math.round(milliseconds) };
}

export default defineCommand({
  meta: {
    description: "Run checks and keep a receipt of each",
    details:
      "Without arguments it runs every check that the config declares. It exits with the status of the first command that did not pass: 124 after a timeout, and 1 if that command exited 0 although tests failed or none ran.",
    examples: ["fable check", "fable check lint", "fable check --timeout 60 -- pytest -q", "fable check --cards"],
  },
  args: {
    name: { type: "positional", description: "One of the declared checks", required: false },
    command: {
      type: "positional",
      afterDashes: true,
      required: false,
      description: "A command to run instead, in the current folder",
    },
    cards: { type: "boolean", description: "Run the acceptance commands of the ticked cards again" },
    timeout: {
      type: "string",
      valueHint: "SECONDS",
      number: {},
      description: "End a command and all its children after this long (default: gate.timeoutSeconds; 0: never)",
    },
    json: JSON_FLAG,
  },
  async run({ args }) {
    if ([args.name !== undefined, args.cards, args.command.length > 0].filter(Boolean).length > 1) {
      throw new UsageError("Give only one of NAME, --cards and `-- COMMAND`.");
    }
    const base = { ...(await openProject()), timeoutSeconds: args.timeout };
    if (args.cards) return (await import("./check-cards.ts")).runCardChecks(base, args.json);
    const request: CheckRequest = { ...base, show: args.json ? "report" : "live" };
    const runs =
      args.command.length > 0 ? [await runGiven(args.command, request)] : await runDeclared(args.name, request);
    const failed = runs.find(({ receipt }) => receipt.outcome !== "passed");
    if (args.json) printJson({ passed: !failed, checks: runs.map(runJson) });
    return failed ? failed.exitCode || 1 : 0;
  },
});
