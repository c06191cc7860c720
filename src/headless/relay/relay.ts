import { rmSync } from "node:fs";
import { isOutsideFable } from "../../memory/working-tree.ts";
import { fablePath, readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { digest } from "../../system/digest.ts";
import { Failure } from "../../system/errors.ts";
import { readTextFile } from "../../system/files.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { type CheckResult, type Checks, notPassed } from "../checks.ts";
import type { HeadlessClient, SessionResult } from "../client.ts";
import { RunRecord } from "../record.ts";
import { withScratchFolder } from "../scratch.ts";
import { type TreeReader, treeReader } from "../tree-reader.ts";
import { rememberClient, withRelayLock } from "./lock.ts";
import { brief, findPlan, openMilestones, RELAY_INSTRUCTION, relayPermissions } from "./plan.ts";

/** Tells work from idling. Journals and checkpoints in `.fable/` are not work, and neither is going round in a circle. */
class Progress {
  readonly #start: string;
  readonly #seen = new Set<string>();

  constructor(
    private readonly files: TreeReader,
    private readonly plan: readonly string[],
  ) {
    this.#start = files.now();
  }

  /** Whether the files or the plan are in a state that no earlier look has found. */
  look(): boolean {
    const changes = this.files.changes(this.#start, this.files.now());
    const work = changes.filter(({ path }) => isOutsideFable(path));
    const state = digest(JSON.stringify([work, this.plan.map((path) => readTextFile(path)?.text)]));
    const isNew = !this.#seen.has(state);
    this.#seen.add(state);
    return isNew;
  }
}

/** 0 to 4 are the statuses of the relay script that this replaces. */
export const RELAY_EXITS = {
  done: 0,
  "logged-out": 1,
  "iteration-cap": 2,
  "cost-cap": 2,
  stuck: 3,
  failing: 4,
  interrupted: 130,
} as const;

interface RelayOptions {
  readonly checks: Checks;
  readonly model: string | undefined;
  readonly maxIterations: number;
  readonly maxFileMiB: number;
}

interface Ending {
  readonly ending: keyof typeof RELAY_EXITS;
  readonly message: string;
}

type RelayOutcome = Ending & { readonly iterations: number; readonly record: RunRecord };

const DONE_FILE = "DONE";
const MOST_IDLE = 2;
const MOST_FAILURES = 3;
const NO_CHECKS = "no check is declared, so .fable/DONE will be unverified. Name one with --check or `fable init`.";
const INTERRUPTED: Ending = { ending: "interrupted", message: "Interrupted. Run it again to go on." };

function claimOfDone(project: Project): string | undefined {
  return readFableFile(project, DONE_FILE)?.text;
}

class Relay {
  iterations = 0;
  readonly record: RunRecord;
  readonly #allow: readonly string[];
  #idle = 0;
  #failures = 0;
  #failed: readonly CheckResult[] = [];
  #brokeOff = false;
  #leftOpen: readonly string[] = [];

  constructor(
    private readonly client: HeadlessClient,
    private readonly project: Project,
    private readonly options: RelayOptions,
    private readonly plan: readonly string[],
    private readonly progress: Progress,
  ) {
    this.#allow = relayPermissions(project, options.checks);
    this.record = RunRecord.create(project);
  }

  async run(recovered: boolean): Promise<Ending> {
    const { meter } = this.client;
    this.#brokeOff = recovered;
    if (recovered) meter.say("resuming", "the last relay was killed, and its lock is taken over");
    if (this.options.checks.list.length === 0) meter.say("warning", NO_CHECKS);
    let ending = claimOfDone(this.project) === undefined ? undefined : await this.#verify("resuming", this.record);
    while (!ending) {
      if (meter.signal.aborted) return INTERRUPTED;
      if (meter.remainingUsd <= 0) return { ending: "cost-cap", message: meter.capMessage };
      if (this.iterations >= this.options.maxIterations) {
        const message = `The cap of ${counted(this.iterations, "iteration")} is reached. Run it again to go on.`;
        return { ending: "iteration-cap", message };
      }
      ending = await this.#iterate();
    }
    return ending;
  }

  async #iterate(): Promise<Ending | undefined> {
    const { client, project, options } = this;
    const stage = `iteration ${++this.iterations}/${options.maxIterations}`;
    const record = this.record.folder(`iteration-${this.iterations}`);
    // Whatever the checks have written is not this session's progress.
    this.progress.look();
    client.meter.say(stage, "a fresh session is working");
    const session = await client.session({
      role: "work",
      stage,
      cwd: project.cwd,
      model: options.model,
      permissions: { allow: this.#allow },
      material: brief(project, {
        plan: this.plan,
        checks: options.checks,
        failed: this.#failed,
        brokeOff: this.#brokeOff,
        leftOpen: this.#leftOpen,
      }),
      instruction: RELAY_INSTRUCTION,
      onStart: (pid) => rememberClient(project, pid),
    });
    const report = redactSecrets(session.problem ?? session.text);
    record.write("report.md", `${report}\n`);
    client.meter.say(stage, oneLine(report) || "no report");
    this.#brokeOff = session.problem !== undefined;
    const progressed = this.progress.look();
    const worthChecking = !this.#brokeOff || claimOfDone(project) !== undefined;
    const done = worthChecking ? await this.#verify(stage, record) : undefined;
    return done ?? this.#reasonToStop(session, progressed);
  }

  /** Runs the checks. A claim of being done stands only if they pass and no milestone is open. */
  async #verify(stage: string, record: RunRecord): Promise<Ending | undefined> {
    const { project, client } = this;
    const claim = claimOfDone(project);
    this.#failed = notPassed(await this.options.checks.run(project, client.meter, stage, record));
    this.#leftOpen = claim === undefined ? [] : openMilestones(this.plan);
    if (claim === undefined) return undefined;
    if (this.#failed.length + this.#leftOpen.length === 0) {
      const label = this.options.checks.list.length > 0 ? "Done" : "Done, but unverified";
      return { ending: "done", message: `${label}: ${oneLine(claim, 500) || "(no summary)"}` };
    }
    record.write("DONE.rejected", claim);
    rmSync(fablePath(project, DONE_FILE), { force: true });
    const open = `${counted(this.#leftOpen.length, "milestone is", "milestones are")} still open`;
    client.meter.say(
      stage,
      `.fable/DONE is taken back, because ${this.#failed.length > 0 ? "the checks did not pass" : open}`,
    );
    return undefined;
  }

  #reasonToStop({ ending, problem = "" }: SessionResult, progressed: boolean): Ending | undefined {
    if (this.client.meter.signal.aborted) return INTERRUPTED;
    if (ending === "logged-out") return { ending, message: problem };
    if (ending === "refused") return { ending: "failing", message: problem };
    if (ending === "budget") return { ending: "cost-cap", message: problem };
    this.#failures = problem ? this.#failures + 1 : 0;
    this.#idle = progressed ? 0 : this.#idle + (problem ? 0 : 1);
    if (this.#failures >= MOST_FAILURES) {
      return { ending: "failing", message: `${MOST_FAILURES} sessions in a row have failed. ${problem}` };
    }
    const message = `Stuck: no progress in ${MOST_IDLE} sessions in a row. Their reports may say why.`;
    return this.#idle >= MOST_IDLE ? { ending: "stuck", message } : undefined;
  }
}

/** Fresh sessions, a milestone each, until the work is done or a limit is reached. All its state is in the files. */
export function runRelay(client: HeadlessClient, around: Project, options: RelayOptions): Promise<RelayOutcome> {
  const plan = findPlan(around);
  const project = { ...around, cwd: around.root, fableDirectory: fablePath(around, ".") };
  return withScratchFolder("relay", (scratch) => {
    // Before the lock, which creates `.fable/`: if git fails, nothing stays behind.
    const progress = new Progress(treeReader(project, options.maxFileMiB, scratch), plan);
    return withRelayLock(project, async (recovered) => {
      // After a kill, the claim may simply not have been checked yet.
      if (!recovered && claimOfDone(project) !== undefined) {
        const file = fablePath(project, DONE_FILE);
        throw new Failure(`${file} is left from an earlier relay. Delete it to start another.`);
      }
      const relay = new Relay(client, project, options, plan, progress);
      return { ...(await relay.run(recovered)), iterations: relay.iterations, record: relay.record };
    });
  });
}
