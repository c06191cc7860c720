import { readTail } from "../../system/files.ts";
import { asShape, isRecord, listOf, text } from "../../system/shape.ts";
import type { ShellResult } from "../action.ts";
import type { RawCall } from "./tools.ts";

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
export function readShellResult({ input, response = {}, error }: RawCall): ShellResult {
  if (error !== undefined) return failure(error);
  const taskId = asShape(text, response.backgroundTaskId);
  const inBackground = taskId !== undefined || input.run_in_background === true;
  const ending = inBackground ? "background" : response.interrupted === true ? "interrupted" : "exited";
  const status = response.returnCodeInterpretation || response.exitMeaning ? 1 : 0;
  const diff = isRecord(response.bashEditDiff) ? response.bashEditDiff : {};
  return {
    ending,
    // A result in another shape is not this client's, and tells nothing.
    exitCode: ending === "exited" && Object.keys(response).length > 0 ? status : undefined,
    reportedAsFailure: false,
    taskId,
    // Listed only in auto mode, or under the `bashEditDiffEnabled` setting.
    changedFiles: asShape(listOf(text), diff.changedFiles) ?? [],
    output: () =>
      [response.stdout, response.stderr, readOutputFile(asShape(text, response.persistedOutputPath))]
        .filter((part) => typeof part === "string" && part !== "")
        .join("\n"),
  };
}
