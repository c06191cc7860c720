import { effectiveSetting, managedSettingsPath } from "../../clients/claude/settings-layers.ts";
import { findLeftovers } from "../migration.ts";
import { commandFor } from "../site.ts";
import { broken, type Finding, ok, type Survey, warning } from "./finding.ts";
import { faultsOf } from "./survey.ts";

function switchedOff(root: string): Finding[] {
  const all = effectiveSetting(root, "disableAllHooks");
  const unmanaged = effectiveSetting(root, "allowManagedHooksOnly");
  if (all?.value === true) {
    return [broken(`${all.path} sets disableAllHooks, so no hook of any scope runs.`, "Remove that key.")];
  }
  if (unmanaged?.value !== true || unmanaged.path !== managedSettingsPath()) return [];
  return [
    broken(`${unmanaged.path} sets allowManagedHooksOnly.`, "Ask your administrator to add fable's hooks there."),
  ];
}

export function checkSettings({ root, layers, installs }: Survey): Finding[] {
  const files = layers.flatMap((layer) => {
    const { site, exists, faults } = layer;
    if (faults.length === 0) return exists ? [ok(`${site.settingsPath} loads`)] : [];
    const [report, loss] = installs.includes(layer) ? [broken, ", fable's hooks included"] : [warning, ""];
    return faults.map(({ problem, fix }) =>
      report(`${site.settingsPath}, ${problem}. Claude Code ignores the whole file${loss}.`, fix),
    );
  });
  const managed = managedSettingsPath();
  const managedFaults = faultsOf(managed).map(({ problem }) =>
    warning(`${managed}, ${problem}.`, "Tell your administrator."),
  );
  return [...files, ...managedFaults, ...switchedOff(root)];
}

export function checkOlderKits({ root, installs: [install] }: Survey): Finding[] {
  return findLeftovers(root).map(({ site, description }) =>
    warning(
      `${description} does fable's work a second time.`,
      `Run ${commandFor(install?.site ?? site, "install --migrate")}.`,
    ),
  );
}
