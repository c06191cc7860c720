import type { Handlers } from "../project/rule.ts";
import { notify } from "../project/verdict.ts";
import { type Workspace, workDone } from "./changed-code.ts";
import { type FilePatch, patchesBetween } from "./patch.ts";
import { bearsOnTests, weakenings } from "./test-changes.ts";

function testPatches({ root, base, tree, changed }: Workspace): FilePatch[] {
  return base && tree ? patchesBetween(root, base, tree, changed.filter(bearsOnTests)) : [];
}

export default {
  Stop(event, context) {
    const { since, workspaces } = workDone(event, context);
    // A submodule's files also show in the working tree around it.
    const found = workspaces
      .values()
      .map((workspace) => weakenings(testPatches(workspace)))
      .find((each) => each.length > 0);
    const message = found && `This turn ${found.join("; ")}.`;
    return message && context.journal.firstTime(`${since} ${message}`) ? notify(message) : undefined;
  },
} satisfies Handlers;
