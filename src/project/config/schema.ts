import { isSetting, type Section } from "./setting.ts";
import { SETTINGS } from "./settings/index.ts";

function sectionSchema(section: Section, extra: Record<string, unknown> = {}): Record<string, unknown> {
  const properties = Object.entries(section).map(([key, node]) => [
    key,
    isSetting(node)
      ? { description: node.description, ...node.shape.schema, default: node.default }
      : sectionSchema(node),
  ]);
  return { type: "object", additionalProperties: false, properties: { ...extra, ...Object.fromEntries(properties) } };
}

/** The JSON Schema of `fable.jsonc` and `.fable/config.jsonc`. */
export function configSchema(): Record<string, unknown> {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "fable config",
    ...sectionSchema(SETTINGS, { $schema: { type: "string" } }),
  };
}
