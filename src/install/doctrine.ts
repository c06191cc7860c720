// The client loads every rule file that it finds, so two installs can each bring the doctrine.
import { join, sep } from "node:path";
import { settingsIn } from "../clients/claude/settings-file.ts";
import { outputStyleIn, textOrNothing } from "../clients/claude/settings-layers.ts";
import { RULE_FILE, STYLE_FILE, STYLE_NAME } from "../hooks/plugin-doctrine.ts";
import { statOf } from "../system/files.ts";
import { asShape, listOf, text } from "../system/shape.ts";
import { sitesFor } from "./site.ts";

/** The files from which a session in the project gets the doctrine, rule files first. */
export function doctrineSources(root: string): string[] {
  const sites = sitesFor(root);
  const folders = [...new Set(sites.map(({ folder }) => folder))];
  const copiesOf = (name: string): string[] => folders.map((folder) => join(folder, name)).filter(statOf);
  const excluded = sites.flatMap(
    ({ settingsPath }) => asShape(listOf(text), settingsIn(textOrNothing(settingsPath)).claudeMdExcludes) ?? [],
  );
  const rules = copiesOf(RULE_FILE)
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => !excluded.some((pattern) => new Bun.Glob(pattern).match(path)));
  return [...rules, ...(outputStyleIn(root) === STYLE_NAME ? copiesOf(STYLE_FILE).slice(0, 1) : [])];
}

export function doubledDoctrine(sources: readonly string[]): { message: string; fix: string } | undefined {
  if (sources.length < 2) return undefined;
  return {
    message: `The doctrine loads twice: from ${sources.join(" and ")}.`,
    fix: `Add "claudeMdExcludes": ${JSON.stringify(sources.slice(0, -1))} to this project's .claude/settings.local.json.`,
  };
}
