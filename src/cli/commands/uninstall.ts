import { uninstall } from "../../install/install.ts";
import { allSites, commandFor, hasManifest } from "../../install/site.ts";
import { machineJournal } from "../../project/state/journal.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { uninstalls } from "../../project/state/streams.ts";
import { defineCommand } from "../kit/command.ts";
import {
  forEachClient,
  readRequests,
  report,
  SCOPE_FLAGS,
  type ScopeFlags,
  targetFolder,
} from "../kit/installation.ts";
import { talk } from "../kit/output.ts";

export function runUninstall(args: ScopeFlags): number {
  const requests = readRequests(args);
  const done = args["dry-run"] ? "Dry run: would uninstall fable" : "Uninstalled fable";
  if (!args["dry-run"] && sessionsSince(0).length > 0) machineJournal().append(uninstalls, {});
  report(
    forEachClient(requests, uninstall),
    (changed) => (changed ? done : "Nothing to remove: fable is not installed"),
    args,
  );
  for (const site of allSites(targetFolder(args.target)).filter(hasManifest)) {
    if (requests.some((request) => request.site.manifestPath === site.manifestPath)) continue;
    talk.info(
      `fable is still installed at ${site.scope} scope in ${site.client.name}: ${commandFor(site, "uninstall")} removes that.`,
    );
  }
  return 0;
}

export default defineCommand({
  meta: {
    description: "Take fable's hooks and prompts out of a coding agent",
    details:
      "Leaves things as they were before the install, and keeps what you have changed since. Edited prompts, .fable/, the state folder and the binary stay.",
    examples: ["fable uninstall", "fable uninstall --client all", "fable uninstall --scope project --dry-run"],
  },
  args: { ...SCOPE_FLAGS },
  run: ({ args }) => runUninstall(args),
});
