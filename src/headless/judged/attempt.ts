import type { Project } from "../../project/project.ts";
import type { FileChange } from "../../snapshots/changes.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { type CheckResult, type Checks, describeResults, notPassed } from "../checks.ts";
import type { HeadlessClient, SessionResult } from "../client.ts";
import { paragraphs, quoted } from "../client.ts";
import type { RunRecord } from "../record.ts";
import { withScratchFolder } from "../scratch.ts";
import { type TreeReader, treeReader } from "../tree-reader.ts";
import type { Candidate } from "./judge.ts";
import { type JudgedRun, type RunOutcome, runRounds } from "./rounds.ts";

/** One attempt, on the project's own files. Its changes stay there, whether it passes or not. */
export function runInPlace(run: JudgedRun, project: Project, maxFileMiB: number): Promise<RunOutcome> {
  return withScratchFolder("run", (scratch) => {
    const attempt = new Attempt(1, project, treeReader(project, maxFileMiB, scratch));
    return runRounds(run, [attempt], project.gitRoot ?? project.root);
  });
}

/** Everything about a run that is fixed before its first executor starts. */
export interface Assignment {
  readonly task: string;
  readonly checks: Checks;
  readonly model: string | undefined;
  readonly judgeModel: string | undefined;
  readonly maxRounds: number;
  /** Put before each stage in progress lines. */
  readonly stagePrefix?: string;
  readonly deny?: readonly string[];
}

const START =
  "Carry out the task. Nobody is there to answer questions, so decide for yourself and say what you assumed. " +
  "When you stop, fable runs the checks itself, and then an independent judge compares your diff with the task. " +
  "Do not weaken or skip a check. End with a short report of what you changed and what you verified.";
const GO_ON =
  "The work was not accepted. Put right what is reported above, without weakening a check, and report again.";

/** One executor's work on one copy of the project, through all its rounds. */
export class Attempt {
  /** The latest session, once there has been one. */
  session: SessionResult | undefined;
  /** All its changes so far. */
  patch: Buffer = Buffer.alloc(0);
  changes: readonly FileChange[] = [];
  results: readonly CheckResult[] = [];
  #feedback: string | undefined;
  readonly #startTree: string;

  constructor(
    readonly number: number,
    readonly project: Project,
    private readonly files: TreeReader,
  ) {
    this.#startTree = files.now();
  }

  /** Whether its executor can be given another round. */
  get isAlive(): boolean {
    return this.session?.problem === undefined;
  }

  async execute(client: HeadlessClient, assignment: Assignment, stage: string, budgetUsd: number): Promise<void> {
    const { task, checks, model, deny = [] } = assignment;
    const resume = this.session?.sessionId;
    client.meter.say(stage, "the executor is working");
    this.results = [];
    this.session = await client.session({
      role: "work",
      stage,
      cwd: this.project.cwd,
      model,
      resume,
      budgetUsd,
      permissions: { allow: checks.permissions, deny },
      material: paragraphs(!resume && quoted("task", task), !resume && checks.describe(this.project), this.#feedback),
      instruction: this.#feedback ? GO_ON : START,
    });
  }

  keep(record: RunRecord): void {
    record.write("report.md", `${redactSecrets(this.session?.problem ?? this.session?.text ?? "")}\n`);
    const tree = this.files.now();
    this.patch = this.files.patch(this.#startTree, tree);
    this.changes = this.files.changes(this.#startTree, tree);
    record.write("diff.patch", this.patch);
  }

  /** Undefined unless every check passes. */
  async check(
    client: HeadlessClient,
    checks: Checks,
    stage: string,
    record: RunRecord,
  ): Promise<Candidate | undefined> {
    this.results = await checks.run(this.project, client.meter, stage, record);
    const failed = notPassed(this.results);
    if (failed.length === 0) {
      return { number: this.number, folder: this.project.cwd, patch: this.patch, results: this.results };
    }
    this.#feedback = `fable ran the checks, and these did not pass:\n${describeResults(failed)}`;
    return undefined;
  }

  reject(findings: readonly string[], compared: boolean): void {
    this.#feedback = paragraphs(
      `The checks pass, but the judge found the task not met.${compared ? ` You are candidate ${this.number}.` : ""}`,
      findings.length > 0 && quoted("findings", findings.map((finding) => `- ${finding}`).join("\n")),
    );
  }
}
