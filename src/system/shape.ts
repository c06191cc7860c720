/** Validates outside data, and describes itself for error messages and the JSON Schema. */
export interface Shape<T> {
  readonly expected: string;
  readonly schema: Readonly<Record<string, unknown>>;
  readonly optional?: true;
  fits(value: unknown): value is T;
}

export type Infer<S> = S extends Shape<infer T> ? T : never;

type Fields = Readonly<Record<string, Shape<unknown>>>;
type OptionalKeys<F extends Fields> = { [K in keyof F]: undefined extends Infer<F[K]> ? K : never }[keyof F];
type ObjectOf<F extends Fields> = { [K in Exclude<keyof F, OptionalKeys<F>>]: Infer<F[K]> } & {
  [K in OptionalKeys<F>]?: Infer<F[K]>;
};

function shape<T>(expected: string, schema: Shape<T>["schema"], fits: (value: unknown) => boolean): Shape<T> {
  return { expected, schema, fits: fits as Shape<T>["fits"] };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const text = shape<string>("text", { type: "string" }, (value) => typeof value === "string");
export const flag = shape<boolean>("true or false", { type: "boolean" }, (value) => typeof value === "boolean");
export const number = shape<number>("a number", { type: "number" }, Number.isFinite);

export function atLeast(minimum: number): Shape<number> {
  const fits = (value: unknown): boolean => number.fits(value) && value >= minimum;
  return shape(`a number, ${minimum} or more`, { type: "number", minimum }, fits);
}

export function oneOf<const T extends string | number>(...choices: T[]): Shape<T> {
  return shape(`one of ${choices.join(", ")}`, { enum: choices }, (value) => choices.includes(value as T));
}

export function optional<T>(inner: Shape<T>): Shape<T | undefined> {
  const fits = (value: unknown): value is T | undefined => value === undefined || inner.fits(value);
  return { expected: inner.expected, schema: inner.schema, optional: true, fits };
}

export function either<A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> {
  const fits = (value: unknown): boolean => first.fits(value) || second.fits(value);
  return shape(`${first.expected}, or ${second.expected}`, { anyOf: [first.schema, second.schema] }, fits);
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  const fits = (value: unknown): boolean => Array.isArray(value) && value.every(item.fits);
  return shape(`a list in which each item is ${item.expected}`, { type: "array", items: item.schema }, fits);
}

export function mapOf<T>(item: Shape<T>): Shape<Record<string, T>> {
  const fits = (value: unknown): boolean => isRecord(value) && Object.values(value).every(item.fits);
  const schema = { type: "object", additionalProperties: item.schema };
  return shape(`an object in which each value is ${item.expected}`, schema, fits);
}

/** Extra keys are let through, so that data from a later version still opens. */
export function object<const F extends Fields>(fields: F): Shape<ObjectOf<F>> {
  const entries = Object.entries(fields);
  return {
    get expected(): string {
      return `an object with ${entries.map(([key, field]) => `"${key}"${field.optional ? " (optional)" : ""}`).join(", ")}`;
    },
    get schema(): Record<string, unknown> {
      const properties = Object.fromEntries(entries.map(([key, field]) => [key, field.schema]));
      return {
        type: "object",
        properties,
        required: entries.filter(([, field]) => !field.optional).map(([key]) => key),
      };
    },
    fits: (value): value is ObjectOf<F> => isRecord(value) && entries.every(([key, field]) => field.fits(value[key])),
  };
}

/** The value if it fits the shape, else undefined. */
export function fitted<T>(expected: Shape<T>, value: unknown): T | undefined {
  return expected.fits(value) ? value : undefined;
}

/** Undefined for text that is not JSON. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
