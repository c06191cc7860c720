// A promise is a line of text. Every pinned line must still be true; lines that are not pinned yet are free.
import { expect } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../../src/system/shape.ts";

export const FIXTURES = join(import.meta.dir, "fixtures");
export const PINNING = process.env.PIN_PROMISES === "1";

/** When pinning, new facts join the file. No line ever leaves it. */
export function expectKept(name: string, facts: string[]) {
  const path = join(FIXTURES, `${name}.txt`);
  const pinned = !existsSync(path) && PINNING ? [] : readFileSync(path, "utf8").trimEnd().split(/\r?\n/);
  if (PINNING) writeFileSync(path, `${[...new Set([...pinned, ...facts])].sort().join("\n")}\n`);
  expect({ broken: pinned.filter((fact) => !facts.includes(fact)) }).toEqual({ broken: [] });
}

/** The type at each path of a JSON value, such as `.checks[].name: string`. */
export function typesIn(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => typesIn(item, `${path}[]`))];
  if (isRecord(value)) return Object.entries(value).flatMap(([key, field]) => typesIn(field, `${path}.${key}`));
  return [`${path}: ${value === null ? "null" : typeof value}`];
}

/** Samples stand for a range, so that a wider range keeps every fact and a narrower one loses some. */
export function numbersFrom(minimum = Number.NEGATIVE_INFINITY, whole = false) {
  return [0, 0.01, 1, 2, 2.5, 1000].filter((sample) => sample >= minimum && (!whole || Number.isInteger(sample)));
}

/** What a JSON Schema lets through at each path. */
export function acceptedBy(schema, path: string): string[] {
  if (schema.anyOf) return schema.anyOf.flatMap((choice) => acceptedBy(choice, path));
  if (schema.enum) return schema.enum.map((choice) => `${path} takes ${JSON.stringify(choice)}`);
  if (schema.items) return acceptedBy(schema.items, `${path}[]`);
  if (schema.additionalProperties) return acceptedBy(schema.additionalProperties, `${path}.*`);
  if (schema.minimum !== undefined) return numbersFrom(schema.minimum).map((sample) => `${path} takes ${sample}`);
  if (!schema.properties) return [`${path} takes any ${schema.type}`];
  return Object.entries(schema.properties).flatMap(([key, field]) => [
    ...acceptedBy(field, `${path}.${key}`),
    ...(schema.required?.includes(key) === false ? [`${path}.${key} may be missing`] : []),
  ]);
}
