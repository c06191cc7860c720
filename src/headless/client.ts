import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import {
  type HeadlessCall,
  headlessArguments,
  headlessInput,
  OUTER_SESSION_VARIABLES,
} from "../clients/claude/headless-call.ts";
import { type HeadlessEnding, HeadlessOutput, type HeadlessResult } from "../clients/claude/headless-result.ts";
import { roughDuration, SECOND } from "../system/clock.ts";
import { type RunResult, runProcess } from "../system/process.ts";
import { redactSecrets } from "../system/secrets.ts";
import { listed, oneLine } from "../system/wording.ts";
import { findProgram, type Permissions, sessionSettings, splitOffSettings } from "./client-setup.ts";
import type { Meter } from "./meter.ts";
import { withScratchFolder } from "./scratch.ts";

export interface SessionRequest extends HeadlessCall {
  /** Names it in progress lines, such as `round 2/3`. */
  readonly stage: string;
  readonly cwd: string;
  /** Everything that comes from outside: the task, diffs, output. */
  readonly material: string;
  /** Only words of ours. */
  readonly instruction: string;
  readonly permissions?: Permissions;
  /** By default, all that is left under the cap. */
  readonly budgetUsd?: number;
  readonly onStart?: (pid: number) => void;
}

export interface SessionResult extends Omit<HeadlessResult, "ending" | "totalCostUsd"> {
  readonly ending: HeadlessEnding | "timeout" | "interrupted";
  /** Of this run of the session alone. */
  readonly costUsd: number;
  /** Why nothing can be built on it, as a sentence. Undefined if it ran to an end. */
  readonly problem: string | undefined;
}

const PROGRESS_EVERY_MS = 30 * SECOND;
const LOG_IN = "Run `claude` and log in, or set ANTHROPIC_API_KEY.";

function environment(): Record<string, string | undefined> {
  const dropped = Object.fromEntries(OUTER_SESSION_VARIABLES.map((name) => [name, undefined]));
  // The agent is told to run `fable`, which may never have been put on PATH.
  const own = Bun.isStandaloneExecutable && !Bun.which("fable") ? [dirname(process.execPath)] : [];
  return { ...dropped, FABLE_UNATTENDED: "1", PATH: [process.env.PATH, ...own].join(delimiter) };
}

/** A client that fails before its session starts may say why on either stream. */
function describeExit({ exitCode, stdout, stderr }: RunResult, hasResult: boolean): string {
  const said = stderr.trim() || (hasResult ? "" : stdout.trim());
  return `it exited with status ${exitCode}${hasResult ? "" : " and gave no result"}. ${said.slice(-400)}`;
}

/** The user's Claude Code, headless. Every session of `run`, `relay` and `eval` starts here. */
export class HeadlessClient {
  readonly #program = findProgram();
  readonly #fromUser: ReturnType<typeof splitOffSettings>;
  readonly #costOfSession = new Map<string | undefined, number>();

  constructor(
    readonly meter: Meter,
    userArguments: readonly string[],
    /** For one session. */
    readonly timeoutMs: number,
  ) {
    this.#fromUser = splitOffSettings(userArguments);
  }

  async session(request: SessionRequest): Promise<SessionResult> {
    const output = new HeadlessOutput();
    const report = (): void =>
      this.meter.say(request.stage, redactSecrets(oneLine(output.activity ?? "waiting for the model", 100)));
    const ticker = setInterval(report, PROGRESS_EVERY_MS);
    try {
      const run = await withScratchFolder("session", (folder) => this.#run(request, folder, output));
      output.finish(run.stdout);
      return this.#account(request, run, output.result);
    } finally {
      clearInterval(ticker);
    }
  }

  #run(request: SessionRequest, folder: string, output: HeadlessOutput): Promise<RunResult> {
    const settingsFile = join(folder, "settings.json");
    const settings = sessionSettings(this.#fromUser.settings, request.permissions ?? {}, request.role === "work");
    writeFileSync(settingsFile, JSON.stringify(settings));
    const budgetUsd = request.budgetUsd ?? this.meter.remainingUsd;
    const args = headlessArguments(request, { fromUser: this.#fromUser.args, settingsFile, budgetUsd });
    return runProcess([this.#program, ...args], {
      cwd: request.cwd,
      env: { ...environment(), PWD: request.cwd },
      input: headlessInput(request.material, request.instruction),
      timeoutMs: this.timeoutMs,
      signal: this.meter.signal,
      onStart: request.onStart,
      onOutput: (text, stream) => stream === "stdout" && output.add(text),
    });
  }

  #account(request: SessionRequest, run: RunResult, result: HeadlessResult | undefined): SessionResult {
    const earlier = (request.resume && this.#costOfSession.get(request.resume)) || 0;
    const total = result?.totalCostUsd ?? 0;
    // A total that fell was not carried over, and so is all new.
    const costUsd = total >= earlier ? total - earlier : total;
    if (result) this.#costOfSession.set(result.sessionId, total);
    this.meter.spentUsd += costUsd;

    const unconfirmed = !result || (run.exitCode !== 0 && result.ending === "completed");
    const ending = run.ending !== "exited" ? run.ending : unconfirmed ? "failed" : result.ending;
    const text = result?.text ?? run.stderr.trim();
    // Such as a settings file that it dropped, or a workspace whose allow rules it does not trust yet.
    if (result && run.stderr.trim())
      this.meter.say(request.stage, `Claude Code says: ${redactSecrets(oneLine(run.stderr, 400))}`);
    const denied = result?.denied ?? [];
    if (denied.length > 0)
      this.meter.say(request.stage, redactSecrets(`not permitted: ${listed([...new Set(denied)], 3)}`));
    const cause = unconfirmed ? describeExit(run, result !== undefined) : text;
    const problem = this.#problem(ending, redactSecrets(oneLine(cause, 500)));
    return { ending, text, sessionId: result?.sessionId, structured: result?.structured, denied, costUsd, problem };
  }

  #problem(ending: SessionResult["ending"], cause: string): string | undefined {
    return {
      completed: undefined,
      stopped: undefined,
      budget: this.meter.remainingUsd > 0 ? "Its share of the cost cap is used up." : this.meter.capMessage,
      "logged-out": `Claude Code is not logged in. ${LOG_IN}`,
      refused: `The API refused Claude Code's credentials (${cause}). ${LOG_IN}`,
      failed: `Claude Code failed: ${cause}`,
      timeout: `The session timed out after ${roughDuration(this.timeoutMs)} and was ended. Its cost is unknown.`,
      interrupted: "Interrupted.",
    }[ending];
  }
}

/** Outside text between tags that it cannot close, because their name is chosen after it was written. */
export function quoted(kind: string, text: string): string {
  const tag = `${kind}-${crypto.randomUUID().slice(0, 8)}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
