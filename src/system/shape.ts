/** Validates outside data, and describes itself for error messages and the JSON Schema. */
export interface Shape<T> {
  readonly expected: string;
  readonly schema: Readonly<Record<string, unknown>>;
  fits(value: unknown): value is T;
}

export type Infer<S> = S extends Shape<infer T> ? T : never;

type Fields = Readonly<Record<string, Shape<unknown>>>;
type OptionalKeys<F extends Fields> = { [K in keyof F]: undefined extends Infer<F[K]> ? K : never }[keyof F];
type ObjectOf<F extends Fields> = { [K in Exclude<keyof F, OptionalKeys<F>>]: Infer<F[K]> } & {
  [K in OptionalKeys<F>]?: Infer<F[K]>;
};

type Description = readonly [expected: string, schema: Readonly<Record<string, unknown>>];

/** Described only on demand: every hook call builds dozens of shapes, and asks none of them to explain itself. */
class DescribedShape<T> implements Shape<T> {
  readonly fits: Shape<T>["fits"];

  constructor(
    fits: (value: unknown) => boolean,
    private readonly describe: () => Description,
  ) {
    this.fits = fits as Shape<T>["fits"];
  }

  get expected(): string {
    return this.describe()[0];
  }

  get schema(): Description[1] {
    return this.describe()[1];
  }
}

function shape<T>(fits: (value: unknown) => boolean, describe: () => Description): Shape<T> {
  return new DescribedShape(fits, describe);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const text = shape<string>(
  (value) => typeof value === "string",
  () => ["text", { type: "string" }],
);
export const flag = shape<boolean>(
  (value) => typeof value === "boolean",
  () => ["true or false", { type: "boolean" }],
);
export const number = shape<number>(Number.isFinite, () => ["a number", { type: "number" }]);

export function atLeast(minimum: number): Shape<number> {
  return shape(
    (value) => number.fits(value) && value >= minimum,
    () => [`a number, ${minimum} or more`, { type: "number", minimum }],
  );
}

export function oneOf<const T extends string | number>(...choices: T[]): Shape<T> {
  return shape(
    (value) => choices.includes(value as T),
    () => [`one of ${choices.join(", ")}`, { enum: choices }],
  );
}

export function optional<T>(inner: Shape<T>): Shape<T | undefined> {
  return shape(
    (value) => value === undefined || inner.fits(value),
    () => [inner.expected, inner.schema],
  );
}

export function either<A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> {
  return shape(
    (value) => first.fits(value) || second.fits(value),
    () => [`${first.expected}, or ${second.expected}`, { anyOf: [first.schema, second.schema] }],
  );
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return shape(
    (value) => Array.isArray(value) && value.every(item.fits),
    () => [`a list in which each item is ${item.expected}`, { type: "array", items: item.schema }],
  );
}

export function mapOf<T>(item: Shape<T>): Shape<Record<string, T>> {
  return shape(
    (value) => isRecord(value) && Object.values(value).every(item.fits),
    () => [`an object in which each value is ${item.expected}`, { type: "object", additionalProperties: item.schema }],
  );
}

function describeObject(fields: Fields): Description {
  const names = Object.keys(fields);
  const required = names.filter((name) => !fields[name]?.fits(undefined));
  const listed = names.map((name) => `"${name}"${required.includes(name) ? "" : " (optional)"}`);
  const properties = Object.fromEntries(names.map((name) => [name, fields[name]?.schema]));
  return [`an object with ${listed.join(", ")}`, { type: "object", properties, required }];
}

/** Extra keys are let through, so that data from a later version still opens. */
export function object<const F extends Fields>(fields: F): Shape<ObjectOf<F>> {
  const fits = (value: unknown): boolean => {
    if (!isRecord(value)) return false;
    for (const name in fields) if (!fields[name]?.fits(value[name])) return false;
    return true;
  };
  return shape(fits, () => describeObject(fields));
}

/** The value if it fits the shape, else undefined. */
export function asShape<T>(expected: Shape<T>, value: unknown): T | undefined {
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
