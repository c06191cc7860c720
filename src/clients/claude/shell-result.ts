import { readTail } from "../../system/files.ts";
import { asShape, isRecord, listOf, text } from "../../system/shape.ts";
import type { HookEvent } from "../event.ts";

/** How a command line ended, as far as the client lets on. */
export interface ShellResult {
  readonly ending: "exited" | "timeout" | "interrupted" | "background";
  /** Undefined while it runs, and when the client failed it without running it. */
  readonly exitCode: number | undefined;
  /** Whether the client showed the agent a failure. It does not when a final grep, diff or test exits 1. */
  readonly reportedAsFailure: boolean;
  readonly taskId: string | undefined;
  /** Listed only in auto mode, or under the `bashEditDiffEnabled` setting. */
  readonly changedFiles: readonly string[];
  /** Both streams. For long output this reads the end from disk, where a runner's summary is. */
  output(): string;
}

const TAIL_BYTES = 256 * 1024;

export function readOutputFile(path: string | undefined): string | undefined {
  return path === undefined ? undefined : readTail(path, TAIL_BYTES);
}

function failure(error: string): ShellResult {
  const [heading = "", code] = /^Exit code (-?\d+)\r?\n?/.exec(error) ?? [];
  const output = error.slice(heading.length);
  const timedOut = output.startsWith("Command timed out");
  return {
    ending: timedOut ? "timeout" : /^\[?(?:Request )?interrupted/i.test(output) ? "interrupted" : "exited",
    exitCode: code === undefined ? undefined : Number(code),
    reportedAsFailure: true,
    taskId: undefined,
    changedFiles: [],
    output: () => output,
  };
}

/** The client sends no exit status, and PostToolUse also fires for commands that failed or have not ended. */
export function readShellResult(event: HookEvent<"PostToolUse" | "PostToolUseFailure">): ShellResult {
  if (event.name === "PostToolUseFailure") return failure(event.error);
  const { response, input } = event;
  const taskId = asShape(text, response.backgroundTaskId);
  const inBackground = taskId !== undefined || input.run_in_background === true;
  const ending = inBackground ? "background" : response.interrupted === true ? "interrupted" : "exited";
  const status = response.returnCodeInterpretation || response.exitMeaning ? 1 : 0;
  const diff = isRecord(response.bashEditDiff) ? response.bashEditDiff : {};
  return {
    ending,
    exitCode: ending === "exited" ? status : undefined,
    reportedAsFailure: false,
    taskId,
    changedFiles: asShape(listOf(text), diff.changedFiles) ?? [],
    output: () =>
      [response.stdout, response.stderr, readOutputFile(asShape(text, response.persistedOutputPath))]
        .filter((part) => typeof part === "string" && part !== "")
        .join("\n"),
  };
}
