import { SECOND } from "../system/clock.ts";
import { gitOutput, nulFields } from "../system/git.ts";

const MOST_MOVES = "200";

/** The commits that were made in a working tree since a time, as against pulled or checked out. The reflog knows. */
function commitsMade(cwd: string, since: number, headThen: string | undefined): string[] {
  const log = gitOutput(
    ["reflog", "show", "-n", MOST_MOVES, "--no-show-signature", "--date=unix", "--format=%H %gd %gs"],
    { cwd },
  );
  const second = Math.floor(since / SECOND);
  const made: string[] = [];
  for (const line of log?.split("\n") ?? []) {
    const [, id = "", time, action = ""] = /^(\w+) \S*\{(\d+)\} (.*)/.exec(line) ?? [];
    // Its times are whole seconds, so within the first second only the commit that was checked out marks the start.
    if (!(Number(time) > second || (Number(time) === second && id !== headThen))) break;
    if (/^commit(?: \((?:amend|initial)\))?:/.test(action)) made.push(id);
  }
  return made;
}

/** The files in those commits, as paths from the root. */
export function filesCommitted(root: string, since: number, headThen: string | undefined): Set<string> {
  const input = commitsMade(root, since, headThen)
    .map((id) => `${id}\n`)
    .join("");
  const args = ["diff-tree", "--stdin", "-r", "--root", "--no-commit-id", "--name-only", "--no-renames", "-z"];
  return new Set(input === "" ? [] : nulFields(gitOutput(args, { cwd: root, input }) ?? ""));
}
