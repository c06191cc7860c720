import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { findLeftovers } from "../migration/migration.ts";
import { commandFor } from "../site.ts";
import type { Survey } from "./survey.ts";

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
