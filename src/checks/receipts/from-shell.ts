import type { ShellResult } from "../../clients/action.ts";
import type { HookEvent } from "../../clients/event.ts";
import { findProject, type Project } from "../../project/project.ts";
import type { RuleContext } from "../../project/rule.ts";
import { projectJournal } from "../../project/state/journal.ts";
import { type Command, texts } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { finishSnapshot } from "../../snapshots/snapshot.ts";
import { currentTurn } from "../../snapshots/turns.ts";
import { now } from "../../system/clock.ts";
import { redactSecrets } from "../../system/secrets.ts";
import type { Check } from "../check.ts";
import { commandsOf, runsThroughFable } from "../command-line.ts";
import { type DeclaredRun, declaredCheck, declaredName, declaredRuns } from "../declared.ts";
import { hookChecks, knownChecks, unlistedRunner } from "../line-checks.ts";
import { isFormatter } from "../quick.ts";
import { recogniseCheck } from "../recognise.ts";
import { visibilityOf } from "../visibility.ts";
import type { Writes } from "../writes.ts";
import { backgroundPlans, type Pending, receiptsFrom } from "./background.ts";
import { changedAfterCheck } from "./freshness.ts";
import { commandDraft, type Draft, lineDraft, type Receipt, receiptJournal, receipts, workTree } from "./receipt.ts";
import { lineReceipts, readReports } from "./run-check.ts";
import { callStart } from "./written.ts";

/** The declared checks that a `fable check [NAME]` stands for. */
async function namedByFable(command: Command, { project, config }: RuleContext): Promise<DeclaredRun[]> {
  const options = readOptions(command.args, { valued: "--timeout" });
  const [subcommand, ...names] = texts(options.operands);
  if (command.program !== "fable" || subcommand !== "check" || options.has("--cards", "--help", "-h")) return [];
  const runs: DeclaredRun[] = [];
  for (const [name, line] of Object.entries(config.checks)) {
    if (names.length > 0 && !names.includes(name)) continue;
    runs.push({ name, line, check: declaredCheck(name, await commandsOf(line, project.root)), commands: [command] });
  }
  return runs;
}

/** The receipts that fable reported in its output but could not store. */
async function reportedReceipts(
  command: Command,
  output: string,
  { project, config }: RuleContext,
): Promise<Receipt[]> {
  const cwd = (command.wrappers.includes("fable") && command.cwd) || project.root;
  const found: Receipt[] = [];
  for (const { line, ending } of readReports(output)) {
    const name = cwd === project.root ? declaredName(line, config.checks) : undefined;
    const { parts, whole } = await lineReceipts({ line, name, cwd }, ending);
    found.push(...parts.map(({ receipt }) => receipt), whole);
  }
  return found;
}

interface ShellRun {
  readonly commands: readonly Command[];
  /** What each of those commands may write. */
  readonly writes: readonly Writes[];
  /** Whether running the project's own code counts as a check. */
  readonly withPrograms: boolean;
  readonly result: ShellResult;
  readonly event: HookEvent;
}

interface Found {
  readonly draft: Draft;
  readonly check: Check;
  readonly commands: readonly Command[];
}

async function findChecks(
  commands: readonly Command[],
  withPrograms: boolean,
  output: string,
  context: RuleContext,
): Promise<Found[]> {
  const { project, config } = context;
  const declared = await declaredRuns(commands, config.checks, project.root);
  for (const command of commands) declared.push(...(await namedByFable(command, context)));
  const undeclared = commands.filter((command) => !declared.some((run) => run.commands.includes(command)));
  const known = knownChecks(undeclared, withPrograms);
  const others = (
    declared.length + known.length > 0 ? known : [...unlistedRunner(commands, output), ...hookChecks(commands, output)]
  ).map(({ command, check }) => ({ check, commands: [command], draft: commandDraft(check, command, project.cwd) }));
  const named = declared.map((run) => ({ ...run, draft: lineDraft(run.check, run.line, project.root, run.name) }));
  const position = (found: Found): number => commands.findIndex((command) => found.commands.includes(command));
  return [...named, ...others].sort((a, b) => position(a) - position(b));
}

/** Stamps a draft with who ran it and on what code. A check belongs to the working tree that it ran in. */
function stamper(
  run: ShellRun,
  began: number,
  context: RuleContext,
): (draft: Draft, last: Command | undefined) => Promise<[string, Draft]> {
  const { config } = context;
  const snapshots = new Map<string, Snapshot | undefined>();
  const projectOf = (cwd: string): Project => {
    const there = findProject(cwd);
    return there.gitRoot ? there : context.project;
  };
  return async (draft, last) => {
    const project = projectOf(draft.cwd);
    const root = workTree(project);
    // A folder without git gets a snapshot if it was fit for one when the turn began.
    const isFit = project.gitRoot !== undefined || currentTurn(context.journal)?.snapshot?.root === root;
    if (!snapshots.has(root)) snapshots.set(root, isFit ? await finishSnapshot(root, context) : undefined);
    const snapshot = snapshots.get(root);
    const at = last ? run.commands.indexOf(last) : run.commands.length;
    // No snapshot shows what a formatter in the same line did, so it is trusted, unless the check must be exact.
    const isTrusted = (command: Command | undefined): boolean =>
      command !== undefined &&
      isFormatter(command) &&
      !config.gate.strict &&
      !config.gate.require.includes(draft.name ?? "");
    const after = run.writes.filter((_, position) => position > at && !isTrusted(run.commands[position]));
    const sides = { before: run.writes.slice(0, at), after };
    const changed = changedAfterCheck({ root, config, snapshot, began, ...sides, isProgram: draft.kind === "run" });
    const who = { session: run.event.sessionId, agent: run.event.agentId };
    return [root, { ...draft, ...who, tree: snapshot?.tree, changedAfter: changed.length > 0 ? changed : undefined }];
  };
}

async function pendingFor(
  found: readonly Found[],
  { commands }: ShellRun,
  stamp: ReturnType<typeof stamper>,
): Promise<Pending> {
  const plan: Pending = { steps: [], drafts: [] };
  for (const { draft, check, commands: own } of found) {
    const positions = own.map((command) => {
      const { kind, buildsToo, tool, via } = recogniseCheck(command) ?? check;
      const visibility = visibilityOf(command, commands);
      // Whoever declares a check with an optional script in it means it to pass without that.
      const signOfRun = draft.name === undefined ? visibility.signOfRun : undefined;
      return plan.steps.push({ check: { kind, buildsToo, tool, via }, exposure: { ...visibility, signOfRun } }) - 1;
    });
    const [root, stamped] = await stamp(draft, own.at(-1));
    plan.drafts.push({ root, positions, draft: stamped });
  }
  return plan;
}

/** Its steps quote what the line echoes and searches for. */
function redacted({ steps, drafts }: Pending): Pending {
  const hide = (_key: string, value: unknown): unknown => (typeof value === "string" ? redactSecrets(value) : value);
  return { steps: JSON.parse(JSON.stringify(steps, hide)), drafts };
}

/** The receipts for a command line that an agent ran. Nothing is written until `store` is called. */
export async function prepareReceipts(
  run: ShellRun,
  context: RuleContext,
): Promise<{ any: boolean; otherTrees: string[]; failures: readonly Receipt[]; store(): void }> {
  const { result, event } = run;
  const { journal, project } = context;
  const began = callStart(journal, now());
  const stamp = stamper(run, began, context);
  const output = result.output();
  const byFable = run.commands.findLast(runsThroughFable);
  const firstHand = byFable
    ? receiptJournal(project)
        .since(receipts, began)
        .filter((each) => each.firstHand)
    : [];
  const reported = byFable && firstHand.length === 0 ? await reportedReceipts(byFable, output, context) : [];
  const told = firstHand.length > 0 || reported.length > 0;
  const rest = run.commands.filter((command) => !(told && runsThroughFable(command)));
  const plan = await pendingFor(await findChecks(rest, run.withPrograms, output, context), run, stamp);
  // What fable stored itself is right about the code, but cannot know which subagent asked.
  const all: { root: string; receipt: Receipt }[] = firstHand.flatMap(({ at, ...receipt }) =>
    event.agentId ? [{ root: workTree(project), receipt: { ...receipt, began: at, agent: event.agentId } }] : [],
  );
  for (const receipt of reported) {
    const [root, stamped] = await stamp(receipt, byFable);
    all.push({ root, receipt: { ...receipt, ...stamped } });
  }
  all.push(...receiptsFrom(plan, { ...result, output }));
  return {
    any: firstHand.length + all.length + plan.steps.length > 0,
    otherTrees: [...new Set(plan.drafts.map(({ root }) => root))].filter((root) => root !== workTree(project)),
    failures: [...firstHand, ...all.map(({ receipt }) => receipt)].filter(({ outcome }) => outcome === "failed"),
    store(): void {
      if (result.taskId && plan.steps.length > 0)
        journal.append(backgroundPlans, { task: result.taskId, plan: redacted(plan) });
      for (const { root, receipt } of all) projectJournal(root).append(receipts, receipt);
    },
  };
}
