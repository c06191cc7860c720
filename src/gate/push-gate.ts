import { resolve } from "node:path";
import { commandsOf, runsThroughFable } from "../checks/command-line.ts";
import { gitStepOf } from "../checks/git-steps.ts";
import { changedSince } from "../checks/receipts/freshness.ts";
import { recentReceipts, type StoredReceipt, showsFault, workTree } from "../checks/receipts/receipt.ts";
import { recogniseCheck } from "../checks/recognise.ts";
import type { HookEvent } from "../clients/event.ts";
import { findProject } from "../project/project.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { block, type Verdict } from "../project/verdict.ts";
import { type Command, texts } from "../shell/command.ts";
import { readGitCall } from "../shell/git-call.ts";
import { takeSnapshot } from "../snapshots/snapshot.ts";

function publishes(command: Command): boolean {
  const words = texts(command.args);
  if (command.place !== "local" || words.includes("--dry-run")) return false;
  if (/^(?:gh|glab)$/.test(command.program)) return /^(?:pr|mr)$/.test(words[0] ?? "") && words[1] === "create";
  return gitStepOf(command) === "push" && !words.some((word) => /^(?:--delete$|-d$|:)/.test(word));
}

/** Whether a passing run took in all that another run did. Options such as `-v` change a command, but not what it checks. */
function covers(pass: StoredReceipt, run: StoredReceipt): boolean {
  if (pass.outcome !== "passed" || pass.cwd !== run.cwd) return false;
  if (pass.key === run.key) return true;
  const runnerOf = ({ tool, command }: StoredReceipt): string => tool ?? command.split(" ")[0] ?? "";
  const takesIn = (wide: readonly string[], narrow: readonly string[]): boolean =>
    wide.length === 0 || (narrow.length > 0 && narrow.every((each) => wide.includes(each)));
  return (
    pass.kind === run.kind &&
    runnerOf(pass) === runnerOf(run) &&
    takesIn(pass.targets, run.targets) &&
    takesIn(pass.filters, run.filters)
  );
}

/** The failures of checks that had passed before, and have not passed since. */
function regressions(newestFirst: readonly StoredReceipt[]): StoredReceipt[] {
  return newestFirst.filter((run, at) => {
    if (!showsFault(run) || run.cause === "timeout" || run.kind === "run" || run.kind === "other") return false;
    const isCovered = (pass: StoredReceipt): boolean => covers(pass, run);
    // A new spelling of a command may fail by its own options, so there the output must point at tests or source.
    const pointsAtCode = Boolean(run.failedTests || run.failingTests?.length || run.files?.length);
    const passedBefore = (pass: StoredReceipt): boolean => isCovered(pass) && (pointsAtCode || pass.key === run.key);
    return newestFirst.slice(at + 1).some(passedBefore) && !newestFirst.slice(0, at).some(isCovered);
  });
}

async function beforeCommand(
  { action, sessionId }: HookEvent<"PreToolUse">,
  { project, config, journal }: RuleContext,
): Promise<Verdict | undefined> {
  if (action.kind !== "shell") return undefined;
  const commands = await commandsOf(action.text, project.cwd, action.dialect);
  const step = commands.find(publishes);
  if (!step?.cwd) return undefined;
  // `npm test && git push` asks the question itself.
  const isCheck = (command: Command): boolean =>
    command.decidesStatus && (runsThroughFable(command) || recogniseCheck(command) !== undefined);
  if (commands.slice(0, commands.indexOf(step)).some(isCheck)) return undefined;
  const there = findProject(resolve(step.cwd, ...(step.program === "git" ? texts(readGitCall(step).directory) : [])));
  const root = workTree(there);
  const failures = regressions(recentReceipts(root).filter(({ session }) => session === sessionId));
  const tree = failures.length > 0 ? takeSnapshot(there.gitRoot, config)?.tree : undefined;
  // Each comparison costs a call of git, and older failures are on older code.
  const failure = tree && failures.slice(0, 3).find((run) => changedSince(run, { root, tree, config }).length === 0);
  if (!failure || !journal.firstTime(`push-gate ${failure.tree}`)) return undefined;
  return block(
    `\`${failure.command}\` passed earlier in this session, and fails on this very code: ${failure.line}\n` +
      "Fix that and run it again. To publish the code as it is, repeat this command, and tell the user what fails.",
  );
}

export default { PreToolUse: beforeCommand } satisfies Handlers;
