import { install } from "../../install/install.ts";
import type { Site } from "../../install/site.ts";
import { UsageError } from "../../system/errors.ts";
import { isWithin, realPath } from "../../system/paths.ts";
import { VERSION } from "../../system/self.ts";
import { defineCommand } from "../kit/command.ts";
import { readRequest, report, SCOPE_FLAGS } from "../kit/installation.ts";
import { talk } from "../kit/output.ts";
import { runUninstall } from "./uninstall.ts";

function nextSteps({ scope, root }: Site): string[] {
  const start = "Start a new Claude Code session. `fable doctor` checks the wiring at any time.";
  if (scope !== "project") return [start];
  const isBelow = isWithin(realPath(process.cwd()), realPath(root)) && realPath(process.cwd()) !== realPath(root);
  return [
    "Commit .claude/ to share it. Teammates need only `fable` on their PATH.",
    ...(isBelow ? [`Claude Code loads these hooks only when started in ${root}. \`--target .\` installs here.`] : []),
    start,
  ];
}

export default defineCommand({
  meta: {
    description: "Wire fable's hooks and prompts into Claude Code",
    details:
      "Changes only fable's own entries and files, after a backup. For you alone it also allows the commands that only read or keep notes, such as `fable status`. Run it again after you upgrade or move the binary. Exits 1, having written nothing, if the settings cannot be parsed.",
    examples: ["fable install", "fable install --scope project", "fable install --migrate --dry-run"],
  },
  args: {
    ...SCOPE_FLAGS,
    style: { type: "boolean", description: "Load the doctrine as the output style instead of a rule file" },
    "no-style": { type: "boolean", description: "Go back to the rule file after an install with --style" },
    statusline: {
      type: "boolean",
      description: "Show checks and cards in the status bar, unless you have a status line",
    },
    "no-statusline": { type: "boolean", description: "Take fable's status line out again" },
    migrate: {
      type: "boolean",
      description: "Unhook the older script kits, and replace their files that have our names",
    },
    uninstall: { type: "boolean", description: "The same as `fable uninstall`" },
    "with-watchdog": { type: "boolean", description: "Accepted from fable-mode: the watchdog is always installed" },
    "with-pdca": { type: "boolean", description: "Accepted from fable-mode: `fable init --pdca` arms the gates" },
  },
  run({ args }) {
    if (args.uninstall && args.migrate) throw new UsageError("--migrate cannot be used with --uninstall.");
    if (args.uninstall) return runUninstall(args);
    const request = readRequest(args);
    const style = args.style || args["no-style"] ? args.style : undefined;
    if (args.statusline && request.site.scope === "project")
      throw new UsageError("--statusline would hide your teammates' own status lines. Use it at user or local scope.");
    const statusLine = args.statusline || args["no-statusline"] ? args.statusline : undefined;
    const outcome = install({ ...request, style, statusLine, migrate: args.migrate });
    const changed = outcome.changes.length > 0;
    const done = request.dryRun ? `Dry run: would install fable ${VERSION}` : `Installed fable ${VERSION}`;
    report(outcome, changed ? done : `Nothing to change: fable ${VERSION} is already installed`, args);
    if (args["with-watchdog"]) talk.info("The watchdog is part of every install.");
    if (args["with-pdca"])
      talk.info("The PDCA gates are part of every install. `fable init --pdca` arms them in a project.");
    if (!changed || request.dryRun || args.json) return 0;
    for (const step of nextSteps(request.site)) talk.info(step);
    return 0;
  },
});
