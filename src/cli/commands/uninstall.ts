import { uninstall } from "../../install/install.ts";
import { commandFor, hasManifest, sitesFor } from "../../install/site.ts";
import { defineCommand } from "../kit/command.ts";
import { readRequest, report, SCOPE_FLAGS, type ScopeFlags } from "../kit/installation.ts";
import { talk } from "../kit/output.ts";

export function runUninstall(args: ScopeFlags): number {
  const request = readRequest(args);
  const outcome = uninstall(request);
  const done = request.dryRun ? "Dry run: would uninstall fable" : "Uninstalled fable";
  report(outcome, outcome.changes.length > 0 ? done : "Nothing to remove: fable is not installed", args);
  for (const site of sitesFor(request.site.root)) {
    if (site.scope === request.site.scope || !hasManifest(site)) continue;
    talk.info(`fable is still installed at ${site.scope} scope: ${commandFor(site, "uninstall")} removes that.`);
  }
  return 0;
}

export default defineCommand({
  meta: {
    description: "Take fable's hooks and prompts out of Claude Code",
    details:
      "Leaves things as they were before the install, and keeps what you have changed since. Edited prompts, .fable/, the state folder and the binary stay.",
    examples: ["fable uninstall", "fable uninstall --scope project --dry-run"],
  },
  args: { ...SCOPE_FLAGS },
  run: ({ args }) => runUninstall(args),
});
