import { type HookEntry, programOf } from "../../clients/settings-hooks.ts";
import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { isWithin, realPath } from "../../system/paths.ts";
import { VERSION } from "../../system/self.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { commandFor, siteFor } from "../site.ts";
import { hasCurrentHooks, wantedEntries } from "../wiring.ts";
import type { Layer, Survey } from "./survey.ts";

function toolsIn(matcher: string): string[] {
  return matcher.replace(/^\^\(|\)\$$/g, "").split(/[|,]/);
}

/** What a rule wants to see and no entry delivers, such as `Stop` or `PreToolUse(Bash)`. */
function unreached({ event, matcher }: HookEntry, entries: readonly HookEntry[]): string[] {
  const matchers = entries.filter((entry) => entry.event === event).map((entry) => String(entry.matcher || "*"));
  if (matchers.includes("*") || matchers.includes(".*")) return [];
  if (matcher === undefined || matchers.length === 0) return [event];
  const reached = matchers.flatMap(toolsIn);
  const tools = toolsIn(String(matcher)).filter((tool) => !reached.includes(tool));
  return tools.length > 0 ? [`${event}(${tools.join(", ")})`] : [];
}

function checkEntries(layer: Layer): Finding {
  const { site, entries, settings, faults } = layer;
  const fix = `Run ${commandFor(site)}.`;
  const [first] = entries;
  if (!first) {
    const repair = faults.length > 0 ? `Repair that file, then run ${commandFor(site)}.` : fix;
    return broken(
      `fable was installed at ${site.scope} scope, but ${site.settingsPath} has none of its hooks.`,
      repair,
    );
  }
  const program = programOf(first) ?? [];
  const missing = wantedEntries(site, program).flatMap((wanted) => unreached(wanted, entries));
  // What an earlier version wired still works as it did.
  const report = layer.manifest && layer.manifest.version !== VERSION ? warning : broken;
  if (missing.length > 0) return report(`${site.settingsPath} has no fable hook for ${missing.join(", ")}.`, fix);
  if (!hasCurrentHooks(settings, site, program)) {
    return warning(`The hooks in ${site.settingsPath} differ from those that this version writes.`, fix);
  }
  const reach =
    site.scope === "project" && !site.setup.reachesSubfolders ? `, for sessions started in ${site.root}` : "";
  return ok(`${counted(new Set(entries.map(({ event }) => event)).size, "event")} at ${site.scope} scope${reach}`);
}

/** Some clients read a project's settings only when they are started at its top. */
function checkReach({ root, client, setup, installs, plugin }: Survey): Finding[] {
  const here = realPath(process.cwd());
  const isBelow = here !== realPath(root) && isWithin(here, realPath(root));
  if (!isBelow || plugin || setup.reachesSubfolders || installs.some(({ site }) => site.scope !== "project")) return [];
  const forAll = commandFor(siteFor(root, "user", client));
  return [
    broken(
      `${client.name} runs none of the project's hooks when it is started here, in ${here}.`,
      `Start it in ${root}, or run ${forAll} to have them everywhere.`,
    ),
  ];
}

export function checkHooks(survey: Survey): Finding[] {
  const { installs, plugin } = survey;
  if (installs.length === 0 && !plugin)
    return [broken("fable is not installed for this project.", "Run `fable install`.")];
  return [
    ...installs.map(checkEntries),
    ...checkReach(survey),
    ...(plugin ? [ok(`the plugin ${oneLine(plugin.id)} is switched on`)] : []),
  ];
}

export async function checkTrust({ root, setup: { trust }, installs }: Survey): Promise<Finding[]> {
  if (!trust) return [];
  const needingIt = installs.filter(({ site }) => trust.scopes.includes(site.scope));
  const findings = await Promise.all(needingIt.map(({ site }) => trust.check(root, site)));
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}
