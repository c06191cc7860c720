import { findProject } from "../../project/project.ts";
import { UsageError } from "../../system/errors.ts";
import { parseJson } from "../../system/shape.ts";
import { oneLine } from "../../system/wording.ts";
import { beatForCard, beatForStep, currentSession } from "../../watchdog/heartbeats.ts";
import { identify, isCaller, type ProcessIdentity } from "../../watchdog/process-identity.ts";
import { defineCommand } from "../kit/command.ts";
import { cardInProgress } from "../kit/inputs.ts";

function readData(json: string | undefined): unknown {
  if (!json) return undefined;
  const data = parseJson(json);
  if (data !== undefined) return data;
  throw new UsageError(`JSON is not valid JSON: ${oneLine(json, 80)}. Quote it whole, as in '{"files": 42}'.`);
}

function registration(pid: number | undefined): ProcessIdentity | undefined {
  if (pid === undefined) return undefined;
  const identity = isCaller(pid) ? identify(pid) : undefined;
  if (identity) return identity;
  throw new UsageError(`A process can register only itself, and ${pid} is not the caller of this command.`);
}

export default defineCommand({
  meta: {
    description: "Report that a long job is still alive, or has finished",
    details:
      "Call it from any language. A job that stops beating before it reports `done` or `failed` becomes a stall. " +
      "The steps of one process on a card are one job; without a card, each step is a job of its own. It prints nothing.",
    examples: [
      `fable heartbeat compile running '{"files": 42}'`,
      "fable heartbeat crawl --kill-pid $$",
      "fable heartbeat compile done",
    ],
  },
  args: {
    step: { type: "positional", description: "What the job is doing" },
    status: { type: "positional", description: "`running` (default), `done` or `failed`", required: false },
    json: { type: "positional", description: "Data to show beside it", required: false },
    card: { type: "string", valueHint: "ID", description: "The card that it belongs to (default: $FABLE_CARD_ID)" },
    session: {
      type: "string",
      valueHint: "ID",
      description: "The session (default: the one that started this command)",
    },
    timeout: { type: "string", valueHint: "SECONDS", number: {}, description: "How long the next beat may take" },
    "kill-pid": {
      type: "string",
      valueHint: "PID",
      number: { whole: true, minimum: 2 },
      description: "The caller's own process id: it agrees to be ended if it stalls and killing is on",
    },
  },
  run({ args }) {
    const { step } = args;
    if (!step.trim()) throw new UsageError("STEP is empty.");
    const [status, json] =
      args.json === undefined && /^\s*[[{]/.test(args.status ?? "")
        ? [undefined, args.status]
        : [args.status, args.json];
    const card = args.card || process.env.FABLE_CARD_ID;
    const session = args.session || currentSession();
    const report = {
      step,
      status: status || "running",
      card: args.card || cardInProgress(findProject(process.cwd())),
      data: readData(json),
      timeoutSeconds: args.timeout,
      killable: registration(args["kill-pid"]),
    };
    if (card) beatForCard(session, card, args["kill-pid"] ?? process.ppid, report);
    else beatForStep(session, report);
    return 0;
  },
});
