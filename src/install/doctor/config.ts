import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { ruleIds } from "../../hooks/registry.ts";
import { loadConfig } from "../../project/config/config.ts";
import { findProject } from "../../project/project.ts";
import { describeSwitches } from "../../project/state/switches.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";
import { findLeftovers } from "../migration/migration.ts";
import { commandFor } from "../site.ts";
import type { Survey } from "./survey.ts";

/** A message on one key reads `<file>: <key> is ignored`, and one on a whole file `<file> is ignored`. */
const WHOLE_FILE = /^(?!.*\.jsonc: ).*\.jsonc is ignored|^The config could not be read/;

export async function checkConfig({ root }: Survey): Promise<Finding[]> {
  const { problems, rules, off: switches } = await loadConfig(findProject(root));
  const known = ruleIds();
  const unknown = Object.keys(rules).filter((id) => !known.includes(id));
  const switchedOff = describeSwitches(switches);
  const findings = [
    ...(switchedOff ? [warning(switchedOff, "Run `fable on`.")] : []),
    ...problems.map((problem) =>
      WHOLE_FILE.test(problem)
        ? broken(problem, "Repair the file. Until then the defaults apply.")
        : warning(problem, "Correct or remove it."),
    ),
    ...unknown.map((id) =>
      warning(
        `rules.${oneLine(id)} names no rule.${didYouMean(id, known)}`,
        "Use the id from a rule's message, or remove it.",
      ),
    ),
  ];
  const off = known.filter((id) => rules[id] === "off");
  return findings.length > 0 ? findings : [ok(off.length > 0 ? `valid; switched off: ${off.join(", ")}` : "valid")];
}

export function checkSettings({ root, client, setup, layers, installs }: Survey): Finding[] {
  const files = layers.flatMap((layer) => {
    const { site, exists, faults } = layer;
    if (faults.length === 0) return exists ? [ok(`${site.settingsPath} loads`)] : [];
    const [report, loss] = installs.includes(layer) ? [broken, ", fable's hooks included"] : [warning, ""];
    return faults.map(({ problem, fix }) =>
      report(`${site.settingsPath}, ${problem}. ${client.name} ignores the whole file${loss}.`, fix),
    );
  });
  return [...files, ...setup.obstacles(root)];
}

export function checkOlderKits({ root, client, installs }: Survey): Finding[] {
  const install = client === DEFAULT_CLIENT ? installs[0] : undefined;
  return findLeftovers(root).map(({ site, description }) =>
    warning(
      `${description} does fable's work a second time.`,
      `Run ${commandFor(install?.site ?? site, "install --migrate")}.`,
    ),
  );
}
