import { diffBetween } from "../evidence/snapshots/changes.ts";
import type { Handlers } from "../project/rule.ts";
import { notify } from "../project/verdict.ts";
import { type Workspace, workDone } from "./changed-code.ts";
import { bearsOnTests, weakenings } from "./test-changes.ts";

/** Windows limits the length of a command line. */
const MOST_FILES = 200;

function patchOf({ root, base, tree, changed }: Workspace): string {
  const paths = changed.filter(bearsOnTests).slice(0, MOST_FILES);
  if (!base || !tree || paths.length === 0) return "";
  return diffBetween(root, base, tree, { format: ["-p", "-U8"], paths })?.toString() ?? "";
}

export default {
  Stop(event, context) {
    const { since, workspaces } = workDone(event, context);
    // A submodule's files also show in the working tree around it.
    const found = workspaces
      .values()
      .map((workspace) => weakenings(patchOf(workspace)))
      .find((each) => each.length > 0);
    const message = found && `This turn ${found.join("; ")}.`;
    return message && context.journal.firstTime(`${since} ${message}`) ? notify(message) : undefined;
  },
} satisfies Handlers;
