import { basename } from "node:path";
import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { checkClient } from "../../install/doctor/client.ts";
import { install, type Request } from "../../install/install.ts";
import { readManifest } from "../../install/manifest.ts";
import { omitsWorkflows } from "../../install/prompts.ts";
import { allSites, commandFor, hasManifest, type Site, sitesFor } from "../../install/site.ts";
import { UsageError } from "../../system/errors.ts";
import { isWithin, realPath } from "../../system/paths.ts";
import { VERSION } from "../../system/self.ts";
import { defineCommand } from "../kit/command.ts";
import { forEachClient, isInUse, readRequests, report, SCOPE_FLAGS } from "../kit/installation.ts";
import { talk } from "../kit/output.ts";
import { runUninstall } from "./uninstall.ts";

function stepsForTheTeam(sites: readonly Site[]): string[] {
  const shared = sites.flatMap((site) => [
    `${basename(site.folder)}/`,
    readManifest(site)?.hooksOnly ? "" : basename(site.instructionsPath ?? ""),
  ]);
  const here = realPath(process.cwd());
  const outOfReach = sites.filter(
    ({ root, setup }) => !setup.reachesSubfolders && here !== realPath(root) && isWithin(here, realPath(root)),
  );
  return [
    `Commit ${[...new Set(shared)].filter(Boolean).join(", ")} to share it. A teammate without \`fable\` on PATH is told how to get it.`,
    ...outOfReach.map(
      ({ client, root }) =>
        `${client.name} loads these hooks only when started in ${root}. \`--target .\` installs here.`,
    ),
  ];
}

function lacksWorkflows(site: Site): boolean {
  if (site.client !== DEFAULT_CLIENT || !omitsWorkflows(site) || readManifest(site)?.hooksOnly) return false;
  return !sitesFor(site.root).some((other) => other.scope === "user" && hasManifest(other));
}

function nextSteps(sites: readonly Site[], { root, scope }: Site): string[] {
  const others = allSites(root).filter((site) => site.scope === scope && isInUse(site) && !hasManifest(site));
  return [
    ...(scope === "project" ? stepsForTheTeam(sites) : []),
    ...sites
      .filter(lacksWorkflows)
      .map(
        () =>
          "The workflows are left out, as JavaScript linters cannot parse them. `fable install` gives them to you in every project.",
      ),
    ...sites.flatMap(({ setup: { trust } }) => (trust?.scopes.includes(scope) ? [trust.howTo] : [])),
    ...others.map((site) => `${site.client.name} is on this machine too: ${commandFor(site)} covers it.`),
    "Start a new session. `fable doctor` checks the wiring at any time.",
  ];
}

export default defineCommand({
  meta: {
    description: "Wire fable's hooks and prompts into a coding agent",
    details:
      "Changes only fable's own entries and files, after a backup. For you alone it also allows the commands that only read or keep notes, such as `fable status`. Run it again after you upgrade or move the binary. Exits 1, having written nothing, if the settings cannot be parsed.",
    examples: [
      "fable install",
      "fable install --client all",
      "fable install --scope project",
      "fable install --migrate --dry-run",
    ],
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
    "hooks-only": { type: "boolean", description: "Write the hooks and no skills, agents, workflows or doctrine" },
    "no-hooks-only": { type: "boolean", description: "Add the prompts after an install with --hooks-only" },
    migrate: {
      type: "boolean",
      description: "Unhook the older script kits, and replace their files that have our names",
    },
    uninstall: { type: "boolean", description: "The same as `fable uninstall`" },
    "with-watchdog": { type: "boolean", description: "Accepted from fable-mode: the watchdog is always installed" },
    "with-pdca": { type: "boolean", description: "Accepted from fable-mode: `fable init --pdca` arms the gates" },
  },
  async run({ args }) {
    if (args.uninstall && args.migrate) throw new UsageError("--migrate cannot be used with --uninstall.");
    if (args.uninstall) return runUninstall(args);
    if (args.style && args["hooks-only"]) throw new UsageError("--style cannot be used with --hooks-only.");
    const requests = readRequests(args);
    const isForDefault = ({ site }: Request): boolean => site.client === DEFAULT_CLIENT;
    const ownFlag = (["style", "statusline", "migrate"] as const).find((flag) => args[flag]);
    if (ownFlag && !requests.some(isForDefault))
      throw new UsageError(`--${ownFlag} is for ${DEFAULT_CLIENT.name} alone.`);
    const style = args.style || args["no-style"] ? args.style : undefined;
    if (args.statusline && requests.some(({ site }) => site.scope === "project"))
      throw new UsageError("--statusline would hide your teammates' own status lines. Use it at user or local scope.");
    const statusLine = args.statusline || args["no-statusline"] ? args.statusline : undefined;
    const hooksOnly = args["hooks-only"] || args["no-hooks-only"] ? args["hooks-only"] : undefined;
    const outcomes = forEachClient(requests, (request) =>
      install({
        ...request,
        hooksOnly,
        ...(isForDefault(request)
          ? { style, statusLine, migrate: args.migrate }
          : { style: undefined, migrate: false }),
      }),
    );
    const done = args["dry-run"] ? `Dry run: would install fable ${VERSION}` : `Installed fable ${VERSION}`;
    report(outcomes, (changed) => (changed ? done : `Nothing to change: fable ${VERSION} is already installed`), args);
    if (args["with-watchdog"]) talk.info("The watchdog is part of every install.");
    if (args["with-pdca"])
      talk.info("The PDCA gates are part of every install. `fable init --pdca` arms them in a project.");
    for (const { site } of outcomes.filter(({ site }) => site.setup.program.oldestVersion)) {
      for (const finding of await checkClient(site))
        if (finding.status === "broken") talk.warn(`${finding.message} ${finding.fix}`);
    }
    const changed = outcomes.filter(({ changes }) => changes.length > 0).map(({ site }) => site);
    if (!changed[0] || args["dry-run"] || args.json) return 0;
    for (const step of nextSteps(changed, changed[0])) talk.info(step);
    return 0;
  },
});
