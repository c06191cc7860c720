import type { HookEvent } from "../clients/event.ts";
import type { Config } from "../project/config/config.ts";
import type { Finding, Handlers, RuleContext } from "../project/rule.ts";
import { advise } from "../project/verdict.ts";
import { roughDuration, SECOND } from "../system/clock.ts";
import { redactSecrets } from "../system/secrets.ts";
import { clip, oneLine } from "../system/wording.ts";
import { type Heartbeat, isFinished, markEnded, readHeartbeats } from "./heartbeats.ts";
import { endIdentified } from "./process-identity.ts";

export interface Job extends Heartbeat {
  readonly state: "running" | "finished" | "stalled";
  readonly silentMs: number;
  /** Ended by this very look at it. */
  readonly killed: boolean;
}

const LONGEST_SECRET = 1000;

function assess(beat: Heartbeat, timeoutSeconds: number): Job {
  const silentMs = Math.max(0, Date.now() - beat.at);
  const overdue = silentMs >= (beat.timeoutSeconds ?? timeoutSeconds) * SECOND;
  const state = isFinished(beat) ? "finished" : overdue ? "stalled" : "running";
  return { ...beat, state, silentMs, killed: false };
}

async function killIfAgreed(job: Job): Promise<Job> {
  if (job.state !== "stalled" || !job.killable || !(await endIdentified(job.killable))) return job;
  markEnded(job, "killed");
  return { ...job, killed: true };
}

/** The jobs of one session, or of all. With killing on, stalled ones that agreed to it are ended first. */
export async function inspectJobs(session: string | undefined, settings: Config["watchdog"]): Promise<Job[]> {
  const jobs = readHeartbeats(session).map((beat) => assess(beat, settings.timeoutSeconds));
  return settings.kill ? Promise.all(jobs.map(killIfAgreed)) : jobs;
}

/** Empty for a beat without data. */
export function shownData({ data }: Job, limit: number): string {
  if (data === undefined || data === null) return "";
  // Redacted before the last cut, which could otherwise leave half a secret that no pattern knows.
  return clip(redactSecrets(oneLine(JSON.stringify(data), limit + LONGEST_SECRET)), limit);
}

export function describeStall(job: Job): string {
  const card = job.card === undefined ? "" : ` (card ${oneLine(job.card, 20)})`;
  const data = shownData(job, 200);
  return [
    `"${oneLine(job.step, 80)}"${card} has stalled: no heartbeat for ${roughDuration(job.silentMs)}.`,
    data && `Last data: ${data}`,
    job.killed && `Its process ${job.killable?.pid} was killed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const MOST_LISTED = 10;

async function tellNewStalls(event: HookEvent, { config, journal }: RuleContext): Promise<Finding> {
  const isNews = ({ path, at }: Job): boolean => {
    const toAnyone = journal.firstTime(`stall ${path} ${at}`);
    // A subagent that heard of it first may be gone before it tells the main thread.
    return event.agentId ? toAnyone : journal.firstTime(`stall ${path} ${at} main`);
  };
  const jobs = await inspectJobs(event.sessionId, config.watchdog);
  const stalls = jobs.filter((job) => job.state === "stalled" && isNews(job));
  if (stalls.length === 0) return undefined;
  const lines = stalls.slice(0, MOST_LISTED).map(describeStall);
  if (stalls.length > MOST_LISTED)
    lines.push(`${stalls.length - MOST_LISTED} more: \`fable watchdog check\` lists them.`);
  lines.push("Do not wait on it blindly: read its output, then restart it from its last step or report it as stuck.");
  return advise(lines.join("\n"));
}

export default { PostToolUse: tellNewStalls, PostToolUseFailure: tellNewStalls } satisfies Handlers;
