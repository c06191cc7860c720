// Cheap conditions that the quick path and the rules share.
import type { ShellResult } from "../clients/action.ts";
import type { PlainCall } from "../shell/plain/calls.ts";
import { holdsAny, isListed } from "../system/characters.ts";

export const HTTP_CLIENTS =
  " curl wget http https xh xhs curlie grpcurl websocat wscat invoke-webrequest invoke-restmethod ";

/** git's own report of a commit is a line in brackets and some indented ones. */
function saysMoreThanGit(output: string): boolean {
  return output.split("\n").some((line) => line !== "" && !line.startsWith("[") && !line.startsWith(" "));
}

/** A request may be to the program at work, and a commit or push may run hooks. */
export function mayHideCheck({ program, args }: PlainCall, result: ShellResult): boolean {
  if (program === "git")
    return args.some(({ text }) => text === "push" || (text === "commit" && saysMoreThanGit(result.output())));
  return (
    isListed(program, HTTP_CLIENTS) &&
    args.some(({ text }) => text.startsWith(":") || holdsAny(text, "local", "127.", "0.0.0.0", "::1", ".test"))
  );
}

/** The line may send code off the machine. */
export function mayPublish(line: string): boolean {
  return (line.includes("git") && line.includes("push")) || (holdsAny(line, "gh", "glab") && line.includes(" create"));
}
