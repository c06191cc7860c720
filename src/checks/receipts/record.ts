import { basename } from "node:path";
import type { ShellCall } from "../../clients/action.ts";
import type { HookEvent } from "../../clients/event.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import type { Command } from "../../shell/command.ts";
import { edits } from "../../snapshots/edits.ts";
import { currentTurn } from "../../snapshots/turns.ts";
import { realPath } from "../../system/paths.ts";
import { commandsOf } from "../command-line.ts";
import { programOf } from "../programs.ts";
import { isFormatter, mayHideCheck, mayTryCode, readsCi } from "../quick.ts";
import { recogniseCheck } from "../recognise.ts";
import { type Writes, writesOf } from "../writes.ts";
import { commandLines, mayBeDeclared, recordCommand } from "./commands.ts";

type ShellEvent = HookEvent<"PostToolUse" | "PostToolUseFailure">;

const MOST_PATHS = 200;
const LOADS_CODE = /\b(?:import|require|include|use|using|library|source|load_all)\b/;

/** The payload's folder is where the shell stood after the line. A `cd` in the line must start from where it stood before. */
async function commandsRun(
  call: ShellCall,
  event: ShellEvent,
  { project, journal }: RuleContext,
): Promise<readonly Command[]> {
  const commands = await commandsOf(call.text, project.cwd, call.dialect);
  if (commands.every(({ cwd }) => cwd === project.cwd)) return commands;
  const before = journal.last(commandLines, ({ agent }) => agent === event.agentId)?.cwd;
  for (const start of new Set([before ?? project.root, project.root])) {
    const again = start === project.cwd ? commands : await commandsOf(call.text, start, call.dialect);
    if (again.at(-1)?.cwd === project.cwd) return again;
  }
  return commands;
}

/** Running a script is a check only of changed code, so before any change it is not worth a snapshot. */
function hasWritten(writes: readonly Writes[], { journal }: RuleContext): boolean {
  const since = currentTurn(journal)?.at ?? 0;
  if (writes.some(({ paths }) => paths.length > 0) || writes.filter(({ unnamed }) => unnamed).length > 1) return true;
  if ((journal.last(edits)?.at ?? -1) >= since) return true;
  const written = journal.last(commandLines, ({ at, wrote, opaque }) => at < since || opaque || wrote.length > 0);
  return written !== undefined && written.at >= since;
}

/** It runs fable, or a program or script that a declared check names. */
function mayRunDeclared(command: Command, { config }: RuleContext): boolean {
  if (command.program === "fable" || command.wrappers.includes("fable")) return true;
  const code = programOf(command);
  return (
    mayBeDeclared(command.program, config) ||
    (code !== undefined && "file" in code && mayBeDeclared(basename(code.file), config))
  );
}

/** Inline code is no try if it edits files, works on what is piped into it, or loads nothing. */
function mayBeTry(command: Command, writes: Writes | undefined): boolean {
  if (readsCi(command)) return true;
  if (!writes?.unnamed || !mayTryCode(command)) return false;
  const code = programOf(command);
  if (!code || !("inline" in code)) return true;
  return writes.paths.length === 0 && !code.inline.includes("stdin") && LOADS_CODE.test(code.inline);
}

async function afterCommand(event: ShellEvent, context: RuleContext): Promise<undefined> {
  const call = event.action;
  if (call.kind !== "shell" || !call.result) return;
  const { result } = call;
  const commands = await commandsRun(call, event, context);
  const checks = commands.map(recogniseCheck);
  const writes = commands.map((command, at) => writesOf(command, checks[at]));
  const withPrograms =
    commands.some((each) => programOf(each) || mayHideCheck(each, result)) && hasWritten(writes, context);
  const usesGit = commands.some((each) => each.program === "git" && mayHideCheck(each, result));
  const hasChecks =
    withPrograms || usesGit || checks.some(Boolean) || commands.some((each) => mayRunDeclared(each, context));
  const pending = hasChecks
    ? await (await import("./from-shell.ts")).prepareReceipts(
        { commands, writes, withPrograms, result, event },
        context,
      )
    : undefined;
  const failedChecks = pending?.failures ?? [];
  const failed = result.reportedAsFailure ? result.ending !== "interrupted" : failedChecks.length > 0;
  const failure = failed ? (await import("../failures.ts")).describeFailure(commands, result, failedChecks) : undefined;
  const push = usesGit
    ? (await import("../git-steps.ts")).pushOutcome(commands, { ...result, output: result.output() })
    : undefined;
  const mayHaveTried = commands.some((command, at) => mayBeTry(command, writes[at]));
  const isUnclear = pending?.any === true || result.ending !== "exited";
  const resolved = (paths: readonly string[]): string[] => paths.slice(0, MOST_PATHS).map((path) => realPath(path));
  const named = resolved(writes.flatMap(({ paths }) => paths));
  const observed = resolved(result.changedFiles).filter((path) => !named.includes(path));
  const writers = commands.filter((_, at) => writes[at]?.unnamed || writes[at]?.paths.length);
  const facts = {
    formats: (writers.length > 0 && writers.every(isFormatter)) || undefined,
    wrote: [...named, ...observed],
    observed: observed.length > 0 ? observed : undefined,
    opaque: commands.length === 0 || writes.some(({ unnamed }) => unnamed),
    tries:
      (mayHaveTried &&
        !pending?.any &&
        result.ending === "exited" &&
        result.exitCode !== 127 &&
        !failure?.neverStarted) ||
      undefined,
    mayTry: (isUnclear && commands.some((command, at) => !checks[at] && mayBeTry(command, writes[at]))) || undefined,
    checkedIn: pending?.otherTrees.length ? pending.otherTrees : undefined,
    push,
    ...failure,
  };
  recordCommand(event, commands, facts, context);
  // Receipts come last: where times must stand in for snapshots, the line's own writes then precede them.
  pending?.store();
}

export default {
  PostToolUse: afterCommand,
  PostToolUseFailure: afterCommand,
  UserPromptSubmit: async ({ endedTasks }, context) =>
    (await import("./background.ts")).settleTasks(endedTasks, context),
} satisfies Handlers;
