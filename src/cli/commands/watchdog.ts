import { enclosingSessionId } from "../../clients/index.ts";
import { roughDuration, SECOND } from "../../system/clock.ts";
import { UsageError } from "../../system/errors.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { readAsset } from "../../system/self.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { currentSession, markEnded } from "../../watchdog/heartbeats.ts";
import { describeStall, inspectJobs, type Job, shownData } from "../../watchdog/stalls.ts";
import { supervise } from "../../watchdog/supervise.ts";
import type { Values } from "../kit/arguments.ts";
import { defineCommand, defineGroup, JSON_FLAG } from "../kit/command.ts";
import { cardInProgress, openProject } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const SCOPE_FLAGS = {
  session: { type: "string", valueHint: "ID", description: "Look at this session only" },
  all: { type: "boolean", description: "Look at every session, which is the default outside Claude Code" },
  timeout: {
    type: "string",
    valueHint: "SECONDS",
    number: {},
    description: "Silence that counts as a stall (default 300)",
  },
} as const;

async function jobReader(args: Values<typeof SCOPE_FLAGS>): Promise<() => Promise<Job[]>> {
  if (args.all && args.session) throw new UsageError("Give --session or --all, not both.");
  const { watchdog } = (await openProject()).config;
  const session = args.all ? undefined : args.session || enclosingSessionId();
  return () => inspectJobs(session, { ...watchdog, timeoutSeconds: args.timeout ?? watchdog.timeoutSeconds });
}

function asJson({ session, card, step, status, state, at, silentMs, data, killed }: Job): object {
  const timing = { at: new Date(at).toISOString(), silentSeconds: Math.floor(silentMs / SECOND) };
  return { session, card: card ?? null, step, status, state, ...timing, data: data ?? null, killed };
}

function table(jobs: readonly Job[], withAges: boolean): string {
  if (jobs.length === 0) return "No heartbeats yet.";
  const colours = { running: paint.good, stalled: paint.bad, finished: paint.dim };
  const rows = jobs.map((job) => [
    colours[job.state](job.state),
    oneLine(job.step, 40),
    oneLine(job.card ?? "-", 10),
    oneLine(job.status, 16),
    withAges ? roughDuration(job.silentMs) : "",
    job.session.slice(0, 10),
    shownData(job, 40),
  ]);
  return columns([["STATE", "STEP", "CARD", "STATUS", "SILENT", "SESSION", "DATA"], ...rows]);
}

const check = defineCommand({
  meta: {
    description: "Print the jobs that have stalled",
    details: "Exits 1 if there is a stall, else 0. Finished work is never a stall.",
    examples: ["fable watchdog check", "fable watchdog check --all --timeout 60 --json"],
  },
  args: {
    ...SCOPE_FLAGS,
    clear: { type: "boolean", description: "Report these stalls a last time, and mark them as stopped" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const jobs = await (await jobReader(args))();
    const stalls = jobs.filter(({ state }) => state === "stalled");
    const running = jobs.filter(({ state }) => state === "running");
    if (args.json) printJson({ stalls: stalls.map(asJson), jobs: jobs.map(asJson) });
    else if (stalls.length === 0) talk.info(`No stalls. ${counted(running.length, "job")} running.`);
    else for (const stall of stalls) print(`${stall.session}: ${describeStall(stall)}`);
    if (args.clear) for (const stall of stalls.filter(({ killed }) => !killed)) markEnded(stall, "stopped");
    return stalls.length > 0 ? 1 : 0;
  },
});

const watch = defineCommand({
  meta: {
    description: "Show a live table of jobs until Ctrl-C",
    details: "Without a terminal it prints the table again whenever something but the time has changed.",
    examples: ["fable watchdog watch"],
  },
  args: { ...SCOPE_FLAGS, once: { type: "boolean", description: "Print the table once and exit" } },
  async run({ args }) {
    const readJobs = await jobReader(args);
    const live = process.stdout.isTTY && process.env.TERM !== "dumb" && !args.once;
    let watching = true;
    const stop = (): void => {
      watching = false;
    };
    process.on("SIGINT", stop);
    process.stdout.on("error", stop);
    for (let shown = ""; watching; await Bun.sleep(SECOND / 2)) {
      const jobs = await readJobs();
      if (live) print(`\x1b[H\x1b[J${table(jobs, true)}\n\n${paint.dim("Ctrl-C ends the watch.")}`);
      else if (table(jobs, false) !== shown) print(`${shown && "\n"}${table(jobs, true)}`);
      shown = table(jobs, false);
      if (args.once) break;
    }
    return 0;
  },
});

const run = defineCommand({
  meta: {
    description: "Run a program, and beat for it whenever it prints",
    details:
      "Input, output and the exit status pass through unchanged. " +
      "With FABLE_WATCHDOG_KILL=on, a program that stays silent for the timeout is ended, and the status is 124.",
    examples: [
      "fable watchdog run -- npm test",
      "fable watchdog run --step training --timeout 1200 -- python train.py",
    ],
  },
  args: {
    command: { type: "positional", afterDashes: true, required: false, description: "The program and its arguments" },
    step: { type: "string", valueHint: "NAME", description: "The job's name (default: the command)" },
    timeout: SCOPE_FLAGS.timeout,
    "no-kill": { type: "boolean", description: "Never end this program, even with killing on" },
  },
  async run({ args }) {
    if (args.command.length === 0)
      throw new UsageError("Put the command after --, as in `fable watchdog run -- make`.");
    const { project, config } = await openProject();
    const step = oneLine(args.step || redactSecrets(args.command.join(" ").slice(0, 2000)), 80);
    return supervise(args.command, {
      slot: { session: currentSession(), name: `run-${process.pid}-${Date.now()}` },
      job: { step, card: cardInProgress(project), timeoutSeconds: args.timeout },
      killable: !args["no-kill"],
      settings: config.watchdog,
      warn: talk.warn,
    });
  },
});

const client = defineCommand({
  meta: {
    description: "Print a one-function heartbeat client to copy into your project",
    examples: [
      "fable watchdog client python > fable_heartbeat.py",
      "fable watchdog client typescript > fable-heartbeat.ts",
    ],
  },
  args: {
    language: { type: "positional", description: "`python` or `typescript`", options: ["python", "typescript"] },
  },
  run({ args }) {
    print(readAsset(`templates/${args.language === "python" ? "fable_heartbeat.py" : "fable-heartbeat.ts"}`).trimEnd());
    return 0;
  },
});

export default defineGroup("Find long jobs that have stalled", { check, watch, run, client });
