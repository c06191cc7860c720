import { decodeText } from "../../system/encoding.ts";
import { UsageError } from "../../system/errors.ts";
import { readStandardInput } from "../../system/stdin.ts";

/** Piped text, in whichever encoding the shell sent it. `what` names it, for when nothing is piped. */
export async function readStdin(what: string): Promise<string> {
  const text = process.stdin.isTTY ? "" : decodeText(readStandardInput()).text;
  if (!text.trim()) throw new UsageError(`Nothing came on stdin. Pipe ${what} to this command.`);
  return text;
}
