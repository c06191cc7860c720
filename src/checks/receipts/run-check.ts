import { enclosingSessionId } from "../../clients/index.ts";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { takeSnapshot } from "../../snapshots/snapshot.ts";
import { now, SECOND } from "../../system/clock.ts";
import { type RunOptions, runProcess } from "../../system/process.ts";
import { shellInvocation } from "../../system/shell.ts";
import { declaredName } from "../declared.ts";
import { changedAfterCheck } from "./changed-after.ts";
import { type Receipt, receiptJournal, receipts, workTree } from "./receipt.ts";
import { renderReport } from "./report.ts";
import { lineReceipts } from "./whole-line.ts";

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
