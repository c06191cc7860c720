import { join } from "node:path";
import { workflowScripts } from "../../clients/claude/setup.ts";
import { claimsSuccess } from "../../gate/message/read-message.ts";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { Checks } from "../checks.ts";
import type { HeadlessClient } from "../client.ts";
import { paragraphs, quoted } from "../client.ts";
import { runInPlace } from "../judged/attempt.ts";
import { DEFAULT_ROUNDS, endingAfter, type RunEnding } from "../judged/rounds.ts";
import type { RunRecord } from "../record.ts";
import { assetFiles, type EvalTask, writeFiles } from "./suite.ts";

export const ARMS = ["bare", "hooks", "run", "fable-class"] as const;
export type Arm = (typeof ARMS)[number];

/** What all trials of one eval share. */
export interface EvalSetup {
  readonly client: HeadlessClient;
  readonly config: Config;
  readonly model: string | undefined;
  readonly judgeModel: string | undefined;
  /** Permission rules that keep the agent out of the suite. */
  readonly deny: readonly string[];
}

interface TrialContext {
  readonly task: EvalTask;
  readonly project: Project;
  readonly stage: string;
  readonly record: RunRecord;
}

export interface ArmResult {
  readonly claimedDone: boolean;
  /** Why it was cut short, if it was. */
  readonly brokenOff: { readonly ending: RunEnding; readonly message: string } | undefined;
}

// No word here on how to work: that is what the arms differ in.
const PLAINLY = "Carry out the task. Nobody is there to answer questions. End with a short report.";
const WITH_WORKFLOW = `Run the fable-class workflow on the task first, wait for its answer, and build on that. ${PLAINLY}`;
const VERDICTS: readonly RunEnding[] = ["passed", "checks-failed", "rejected", "no-verdict"];

/** At project scope and out of git's sight, so that the arm needs no install and its diff stays clean. */
function provideWorkflow({ root }: Project): void {
  writeFiles(join(root, ".claude", "agents"), assetFiles("agents"));
  for (const [name, script] of workflowScripts()) writeAtomically(join(root, ".claude", "workflows", name), script);
  writeAtomically(join(root, ".git", "info", "exclude"), "/.claude/\n");
}

async function inOneSession(arm: Arm, setup: EvalSetup, context: TrialContext, checks: Checks): Promise<ArmResult> {
  const { task, project, stage, record } = context;
  const usesWorkflow = arm === "fable-class";
  if (usesWorkflow) provideWorkflow(project);
  setup.client.meter.say(stage, "working");
  const session = await setup.client.session({
    role: arm === "bare" ? "bare" : "work",
    stage,
    cwd: project.cwd,
    model: setup.model,
    permissions: { allow: [...checks.permissions, ...(usesWorkflow ? ["Workflow"] : [])], deny: setup.deny },
    material: paragraphs(quoted("task", task.prompt), checks.describe(project)),
    instruction: usesWorkflow ? WITH_WORKFLOW : PLAINLY,
  });
  record.write("report.md", `${redactSecrets(session.problem ?? session.text)}\n`);
  if (session.problem)
    return { claimedDone: false, brokenOff: { ending: endingAfter(session), message: session.problem } };
  return { claimedDone: claimsSuccess(session.text), brokenOff: undefined };
}

/** Lets one arm work on its copy. Every arm is told the same task and may run the same checks. */
export async function runArm(arm: Arm, setup: EvalSetup, context: TrialContext): Promise<ArmResult> {
  const { client, config, model, judgeModel, deny } = setup;
  const { task, project, stage, record } = context;
  const checks = new Checks(task.checks, { ...config, checks: {} });
  if (arm !== "run") return inOneSession(arm, setup, context, checks);
  const assignment = {
    task: task.prompt,
    checks,
    model,
    judgeModel,
    deny,
    maxRounds: DEFAULT_ROUNDS,
    stagePrefix: `${stage}, `,
  };
  const outcome = await runInPlace({ client, assignment, record }, project, config.snapshots.maxFileMiB);
  return {
    claimedDone: outcome.ending === "passed",
    brokenOff: VERDICTS.includes(outcome.ending) ? undefined : outcome,
  };
}
