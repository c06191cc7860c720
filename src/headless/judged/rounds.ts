import { dirname } from "node:path";
import { readRule } from "../../clients/claude/headless-call.ts";
import { counted, listed, oneLine } from "../../system/wording.ts";
import { notPassed } from "../checks.ts";
import type { HeadlessClient, SessionResult } from "../client.ts";
import type { RunRecord } from "../record.ts";
import type { Assignment, Attempt } from "./attempt.ts";
import { type Candidate, judge } from "./judge.ts";

export type RunEnding =
  | "passed"
  | "checks-failed"
  | "rejected"
  | "no-verdict"
  | "conflict"
  | "cost-cap"
  | "timeout"
  | "logged-out"
  | "error"
  | "interrupted";

export interface RunOutcome {
  readonly ending: RunEnding;
  readonly message: string;
  readonly rounds: number;
  readonly findings: readonly string[];
  readonly winner?: Attempt;
}

export interface JudgedRun {
  readonly client: HeadlessClient;
  readonly assignment: Assignment;
  readonly record: RunRecord;
}

type RoundOutcome = Omit<RunOutcome, "rounds">;

export const DEFAULT_ROUNDS = 3;

const INTERRUPTED: RoundOutcome = { ending: "interrupted", message: "Interrupted.", findings: [] };

/** How a run ends that can get no further than this session. */
export function endingAfter({ ending }: SessionResult): RunEnding {
  if (ending === "budget") return "cost-cap";
  if (ending === "refused") return "logged-out";
  return ending === "timeout" || ending === "interrupted" || ending === "logged-out" ? ending : "error";
}

function brokenOff(session: SessionResult): RoundOutcome {
  return { ending: endingAfter(session), message: session.problem ?? "", findings: [] };
}

function capReached({ meter }: HeadlessClient, findings: readonly string[] = []): RoundOutcome {
  return { ending: "cost-cap", message: meter.capMessage, findings };
}

function checksFailed(attempts: readonly Attempt[]): RoundOutcome {
  const failed = attempts.flatMap(({ results }) => notPassed(results));
  const findings = [...new Set(failed.map(({ name, outcome, line }) => `${name} (${outcome}): ${line}`))];
  const names = listed([...new Set(failed.map(({ name }) => name))]);
  return { ending: "checks-failed", message: `The checks did not pass: ${names}.`, findings };
}

/** Executors work side by side. Their checks run in turn, because checks may share ports and caches. */
async function workAndCheck(run: JudgedRun, attempts: readonly Attempt[], stage: string): Promise<Candidate[]> {
  const { client, assignment } = run;
  const several = attempts.length > 1;
  const stageOf = ({ number }: Attempt): string => (several ? `${stage}, attempt ${number}` : stage);
  const alive = attempts.filter(({ isAlive }) => isAlive);
  // Parallel sessions cannot see each other's spending, so each gets a share, and one is kept for the judge.
  const budgetUsd = client.meter.remainingUsd / (several ? alive.length + 1 : 1);
  const work = alive.map((attempt) => attempt.execute(client, assignment, stageOf(attempt), budgetUsd));
  await Promise.allSettled(work);
  await Promise.all(work);
  const candidates: Candidate[] = [];
  for (const attempt of alive) {
    const record = several ? run.record.folder(`attempt-${attempt.number}`) : run.record;
    attempt.keep(record);
    if (attempt.session?.problem) client.meter.say(stageOf(attempt), attempt.session.problem);
    if (!attempt.isAlive || client.meter.signal.aborted) continue;
    const candidate = await attempt.check(client, assignment.checks, stageOf(attempt), record);
    if (candidate) candidates.push(candidate);
  }
  return candidates;
}

async function runRound(
  run: JudgedRun,
  attempts: readonly Attempt[],
  stage: string,
  judgeIn: string,
): Promise<RoundOutcome> {
  const { client, assignment } = run;
  const candidates = await workAndCheck(run, attempts, stage);
  if (client.meter.signal.aborted) return INTERRUPTED;
  const last = attempts[0]?.session;
  if (last && !attempts.some(({ isAlive }) => isAlive)) return brokenOff(last);
  if (candidates.length === 0) return checksFailed(attempts);
  if (client.meter.remainingUsd <= 0) return capReached(client);

  client.meter.say(
    stage,
    `the judge is reading${attempts.length > 1 ? ` ${counted(candidates.length, "candidate")}` : ""}`,
  );
  // The run's records hold the executor's own account, which must not sway the judge.
  const permissions = { deny: [...(assignment.deny ?? []), readRule(dirname(run.record.path))] };
  const request = { stage, task: assignment.task, cwd: judgeIn, model: assignment.judgeModel, permissions };
  const { verdict, winner, findings, session } = await judge(client, request, candidates);
  if (session.problem) return brokenOff(session);
  if (verdict === "none") {
    const said = session.text ? [`It said: ${oneLine(session.text, 500)}`] : [];
    return { ending: "no-verdict", message: "The judge gave no valid verdict, which is not a pass.", findings: said };
  }
  client.meter.say(stage, `the judge says ${verdict}`);
  if (verdict === "pass") {
    const message = "The checks pass and the judge accepts the work.";
    return { ending: "passed", message, findings, winner: attempts.find(({ number }) => number === winner) };
  }
  for (const { number } of candidates) attempts[number - 1]?.reject(findings, candidates.length > 1);
  return { ending: "rejected", message: "The judge did not accept the work.", findings };
}

/** Work, checks and judgement, until one attempt passes or a limit is reached. The judge starts in `judgeIn`. */
export async function runRounds(run: JudgedRun, attempts: readonly Attempt[], judgeIn: string): Promise<RunOutcome> {
  const { maxRounds, stagePrefix = "" } = run.assignment;
  let outcome: RoundOutcome | undefined;
  for (let round = 1; ; round++) {
    if (run.client.meter.signal.aborted) return { ...INTERRUPTED, rounds: round - 1 };
    if (run.client.meter.remainingUsd <= 0) return { ...capReached(run.client, outcome?.findings), rounds: round - 1 };
    const record = run.record.folder(`round-${round}`);
    outcome = await runRound({ ...run, record }, attempts, `${stagePrefix}round ${round}/${maxRounds}`, judgeIn);
    const { ending, message, findings, winner } = outcome;
    const verdict = ending === "passed" ? "pass" : "fail";
    record.writeJson("verdict.json", { verdict, ending, message, findings, winner: winner?.number ?? null });
    if (ending !== "checks-failed" && ending !== "rejected") return { ...outcome, rounds: round };
    if (round === maxRounds) return { ...outcome, message: `${message} No rounds are left.`, rounds: round };
  }
}
