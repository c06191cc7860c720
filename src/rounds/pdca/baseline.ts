import { isMap, isNode, type Pair } from "yaml";
import { lineEndOf, splitLines } from "../../system/encoding.ts";
import { errorMessage, Failure } from "../../system/errors.ts";
import { oneLine } from "../../system/wording.ts";
import type { LineFinding } from "../ledger/ledger.ts";
import { YamlReader } from "./yaml-reader.ts";

export const BASELINE_FILE = "BASELINE.yaml";
export const CURRENT_FILE = "CURRENT.yaml";
export const PASS_MARKER = ".pdca_regression_ok";

/** Commas are read only as thousands separators. */
export function readNumber(text: string): number | undefined {
  const plain = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : text;
  const isDecimal = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain);
  return isDecimal && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

/** Without the noise of binary fractions: 0.3 - 0.1 shows as 0.2. */
export function showNumber(value: number): string {
  return String(Number(value.toPrecision(12)));
}

export interface Metric {
  readonly name: string;
  readonly command: string;
  /** A regular expression whose first group is the number. */
  readonly pattern: string | undefined;
  /** A dotted path into JSON output. */
  readonly json: string | undefined;
  /** Which way is better. */
  readonly direction: "lower" | "higher";
  /** Undefined until the first update. */
  readonly value: number | undefined;
  readonly target: number | undefined;
  readonly tolerance: { readonly amount: number; readonly percent: boolean };
  readonly timeoutSeconds: number;
}

export interface Baseline {
  readonly metrics: readonly Metric[];
  /** With any of these the file was not understood, and its metrics must not be used. */
  readonly problems: readonly LineFinding[];
}

const KEYS = ["command", "pattern", "json", "direction", "value", "target", "tolerance", "timeout"];
const DEFAULT_TIMEOUT_SECONDS = 600;

function patternFault(pattern: string): string | undefined {
  try {
    new RegExp(pattern);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

function readMetric(name: string, entry: Pair, yaml: YamlReader): Metric {
  const owner = `metric "${oneLine(name)}"`;
  const pairs = yaml.mapping(entry.value, owner, KEYS);
  const given = Object.fromEntries([...pairs].map(([key, pair]) => [key, yaml.text(pair)]));
  const wrong = (key: string, why: string): undefined =>
    yaml.report((pairs.get(key) ?? entry).key, `${owner}: ${key} ${why}`);
  const numeric = (key: string, text = given[key]): number | undefined =>
    text === undefined
      ? undefined
      : (readNumber(text) ?? wrong(key, `must be a number, not "${oneLine(given[key] ?? "")}"`));

  const { command, pattern, json } = given;
  const direction = given.direction?.toLowerCase();
  const amount = numeric("tolerance", given.tolerance?.replace(/\s*%$/, "")) ?? 0;
  const timeoutSeconds = numeric("timeout") ?? DEFAULT_TIMEOUT_SECONDS;
  const fault = pattern && patternFault(pattern);
  if (!command) wrong("command", "is missing");
  if (direction !== "lower" && direction !== "higher")
    wrong("direction", "must be lower or higher, whichever is better");
  if (fault) wrong("pattern", `cannot be used: ${fault}`);
  if (pattern && json) wrong("json", "and pattern cannot both say where the number is");
  if (amount < 0) wrong("tolerance", "cannot be negative");
  if (timeoutSeconds <= 0) wrong("timeout", "must be above 0 seconds");
  return {
    name,
    command: command ?? "",
    pattern,
    json,
    direction: direction === "higher" ? "higher" : "lower",
    value: numeric("value"),
    target: numeric("target"),
    tolerance: { amount, percent: given.tolerance?.endsWith("%") === true },
    timeoutSeconds,
  };
}

function metricEntries(yaml: YamlReader): [string, Pair][] {
  return [...yaml.mapping(yaml.top(["metrics"]).get("metrics")?.value, "metrics")];
}

export function parseBaseline(source: string): Baseline {
  const yaml = new YamlReader(source);
  const metrics = metricEntries(yaml).map(([name, entry]) => readMetric(name, entry, yaml));
  return { metrics, problems: yaml.problems.toSorted((a, b) => a.line - b.line) };
}

function rangeOf(node: unknown): readonly [start: number, end: number] {
  return isNode(node) && node.range ? [node.range[0], node.range[1]] : [0, 0];
}

function withValue(source: string, entry: Pair, pairs: Map<string, Pair>, value: number): string {
  const old = pairs.get("value");
  if (old) {
    const [start, end] = rangeOf(old.value);
    if (end > start) return `${source.slice(0, start)}${value}${source.slice(end)}`;
    const afterColon = source.indexOf(":", rangeOf(old.key)[1]) + 1;
    return `${source.slice(0, afterColon)} ${value}${source.slice(afterColon)}`;
  }
  // Every metric has a direction, so a new value can always go in front of it.
  const [at] = rangeOf(pairs.get("direction")?.key);
  const indent = splitLines(source.slice(0, at)).at(-1);
  const separator = isMap(entry.value) && entry.value.flow ? ", " : lineEndOf(source) + indent;
  return `${source.slice(0, at)}value: ${value}${separator}${source.slice(at)}`;
}

/** Splices new values into a baseline that was understood. Writing the document out again would change its layout. */
export function withValues(source: string, values: ReadonlyMap<string, number>): string {
  const yaml = new YamlReader(source);
  const before = parseBaseline(source).metrics;
  const updated = metricEntries(yaml).reduceRight((text, [name, entry], index) => {
    const value = values.get(name);
    if (value === undefined || value === before[index]?.value) return text;
    return withValue(text, entry, yaml.mapping(entry.value, name), value);
  }, source);
  const wanted = before.map((metric) => ({ ...metric, value: values.get(metric.name) ?? metric.value }));
  if (Bun.deepEquals(parseBaseline(updated), { metrics: wanted, problems: [] })) return updated;
  throw new Failure(
    "The new values would change more of the baseline than themselves. Write each as a plain number, without anchors.",
  );
}
