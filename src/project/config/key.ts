import { isRecord, type Shape } from "../../system/shape.ts";

/** One config key. Validation, the JSON Schema and docs/config.md all derive from it. */
export interface KeyDefinition<T> {
  readonly description: string;
  readonly shape: Shape<T>;
  readonly default: T;
  /** Variables that beat the files, the first one set winning. */
  readonly env?: readonly string[];
  /** By default a project's value replaces the user's. `ignored`: only the user may set it. `adds`: lists are joined. */
  readonly inProject?: "ignored" | "adds";
}

export interface Section {
  readonly [key: string]: KeyDefinition<unknown> | Section;
}

export function isDefinition(node: KeyDefinition<unknown> | Section): node is KeyDefinition<unknown> {
  return typeof node.description === "string";
}

export function defineKey<T>(
  shape: Shape<T>,
  fallback: NoInfer<T>,
  about: Omit<KeyDefinition<T>, "shape" | "default">,
): KeyDefinition<T> {
  return { shape, default: fallback, ...about };
}

/** Every key below a section, with its dotted name. */
export function allKeys(section: Section, prefix = ""): [string, KeyDefinition<unknown>][] {
  return Object.entries(section).flatMap(([key, node]): [string, KeyDefinition<unknown>][] =>
    isDefinition(node) ? [[prefix + key, node]] : allKeys(node, `${prefix}${key}.`),
  );
}

export function valueAt(values: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), values);
}

function sectionSchema(section: Section, extra: Record<string, unknown> = {}): Record<string, unknown> {
  const properties = Object.entries(section).map(([key, node]) => [
    key,
    isDefinition(node)
      ? { description: node.description, ...node.shape.schema, default: node.default }
      : sectionSchema(node),
  ]);
  return { type: "object", additionalProperties: false, properties: { ...extra, ...Object.fromEntries(properties) } };
}

/** The JSON Schema of `fable.jsonc` and `.fable/config.jsonc`. */
export function configSchema(keys: Section): Record<string, unknown> {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "fable config",
    ...sectionSchema(keys, { $schema: { type: "string" } }),
  };
}
