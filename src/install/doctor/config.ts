import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { ruleIds } from "../../hooks/registry.ts";
import { loadConfig } from "../../project/config/config.ts";
import { findProject } from "../../project/project.ts";
import { describeSwitches } from "../../project/state/switches.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";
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
