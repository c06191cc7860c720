import { enclosingSessionId } from "../../clients/index.ts";
import { shellInvocation } from "../../clients/shell.ts";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { takeSnapshot } from "../../snapshots/snapshot.ts";
import { now, SECOND } from "../../system/clock.ts";
import { type RunOptions, runProcess } from "../../system/process.ts";
import { oneLine } from "../../system/wording.ts";
import type { Check, Ending, Judgement } from "../check.ts";
import { commandsOf } from "../command-line.ts";
import { declaredCheck, declaredName } from "../declared.ts";
import { judgeSteps } from "../judge.ts";
import { knownChecks, unlistedRunner } from "../line-checks.ts";
import { recogniseCheck } from "../recognise.ts";
import { visibilityOf } from "../visibility.ts";
import { type Writes, writesOf } from "../writes.ts";
import { changedAfterCheck } from "./freshness.ts";
import {
  commandDraft,
  completed,
  lineDraft,
  type Receipt,
  receiptJournal,
  receipts,
  workTree,
  worstOf,
} from "./receipt.ts";

const NO_CHECK: Check = { kind: "other", targets: [], filters: [] };
const IN_PLAIN_SIGHT = { decides: true, sharesStatus: false, output: "end", background: false } as const;

/** The line's status decides, except that a runner's summary can still spoil an exit status of 0. */
function judgeWhole(check: Check, parts: readonly Judgement[], ending: Ending): Judgement {
  const [own = { outcome: "unknown", line: "" }] = judgeSteps([{ check, visibility: IN_PLAIN_SIGHT }], ending);
  const worst = worstOf(parts.filter(({ outcome }) => outcome !== "unknown"));
  return worst && (worst.outcome !== "passed" || own.outcome === "passed") ? worst : own;
}

interface Part {
  readonly receipt: Receipt;
  /** What the commands on either side of the check may write. */
  readonly before: readonly Writes[];
  readonly after: readonly Writes[];
}

/** The receipts for a line that fable itself ran: those of the checks in it, and the line's own. */
export async function lineReceipts(
  { line, name, cwd }: { readonly line: string; readonly name: string | undefined; readonly cwd: string },
  ending: Ending,
): Promise<{ readonly parts: readonly Part[]; readonly whole: Receipt }> {
  const commands = await commandsOf(line, cwd);
  const known = knownChecks(commands, true);
  const found = known.length > 0 ? known : unlistedRunner(commands, ending.output);
  const steps = found.map((each) => ({ ...each, visibility: visibilityOf(each.command, commands) }));
  const judgements = judgeSteps(steps, ending);
  const check = name === undefined ? NO_CHECK : declaredCheck(name, commands);
  const whole = completed(lineDraft(check, line, cwd, name), {
    ...judgeWhole(check, judgements, ending),
    kind: undefined,
  });
  const writes = commands.map((command) => writesOf(command, recogniseCheck(command)));
  const parts = steps.flatMap((step, at) => {
    const judgement = judgements[at];
    if (!judgement || name !== undefined) return [];
    const position = commands.indexOf(step.command);
    const receipt = completed(commandDraft(step.check, step.command, cwd), judgement);
    return [{ receipt, before: writes.slice(0, position), after: writes.slice(position + 1) }];
  });
  return { parts, whole };
}

const REPORT = /^fable check \[(passed|failed|empty|unknown)\] (.+)\r?\n {2}(.*)/gm;

/** What fable prints after running a command. A hook reads it back where a sandbox kept fable from writing state. */
function renderReport(line: string, receipt: Receipt): string {
  return `fable check [${receipt.outcome}] ${oneLine(line, 4000)}\n  ${receipt.line}\n`;
}

export function readReports(output: string): { line: string; ending: Ending }[] {
  return [...output.matchAll(REPORT)].map(([, outcome, line = "", told = ""]) => ({
    line,
    ending: {
      ending: outcome === "unknown" ? "interrupted" : "exited",
      exitCode: outcome === "passed" ? 0 : 1,
      output: told.replace(" … ", "\n"),
    },
  }));
}

export interface CheckRequest extends Pick<RunOptions, "env" | "signal"> {
  readonly project: Project;
  readonly config: Config;
  /** The name of a declared check. */
  readonly name?: string;
  /** The project's root by default. */
  readonly cwd?: string;
  /** `gate.timeoutSeconds` by default; 0 means no limit. */
  readonly timeoutSeconds?: number;
  /** `live` passes the output on. All but `nothing` end with a two-line report on stderr, which hooks rely on. */
  readonly show: "live" | "report" | "nothing";
}

export interface CheckRun {
  readonly receipt: Receipt;
  /** Whether the done gate accepts the command as a check. `true` passes, but is none. */
  readonly isCheck: boolean;
  /** The command's own status: 124 after a timeout, 130 after an interrupt. It can be 0 though no test ran. */
  readonly exitCode: number;
  readonly interrupted: boolean;
  readonly output: string;
  readonly milliseconds: number;
}

/** Runs a command line, reads its outcome, and records it with a snapshot of the code that it ran on. */
export async function runCheck(line: string, request: CheckRequest): Promise<CheckRun> {
  const { project, config, show, env, signal, cwd = project.root } = request;
  const name = request.name ?? (cwd === project.root ? declaredName(line, config.checks) : undefined);
  const began = now();
  const { ending, exitCode, output, milliseconds } = await runProcess(shellInvocation(line), {
    cwd,
    env,
    signal,
    timeoutMs: (request.timeoutSeconds ?? config.gate.timeoutSeconds) * SECOND,
    onOutput:
      show === "live"
        ? (text, stream) => (stream === "stdout" ? process.stdout : process.stderr).write(text)
        : undefined,
  });
  const { parts, whole } = await lineReceipts({ line, name, cwd }, { ending, exitCode, output });
  const snapshot = takeSnapshot(project.gitRoot, config);
  const own = parts.map(({ receipt, ...sides }) => {
    const changed = changedAfterCheck({
      root: workTree(project),
      config,
      snapshot,
      began,
      ...sides,
      isProgram: receipt.kind === "run",
    });
    return changed.length > 0 ? { ...receipt, changedAfter: changed } : receipt;
  });
  const stamp = { tree: snapshot?.tree, session: enclosingSessionId(), firstHand: true };
  for (const receipt of [...own, whole]) receiptJournal(project).append(receipts, { ...receipt, ...stamp });
  const midLine = show === "live" && /[^\n]$/.test(output.slice(-1));
  if (show !== "nothing") process.stderr.write(`${midLine ? "\n" : ""}${renderReport(line, whole)}`);
  return {
    receipt: { ...whole, ...stamp },
    isCheck: name !== undefined || parts.length > 0,
    exitCode,
    interrupted: ending === "interrupted",
    output,
    milliseconds,
  };
}
