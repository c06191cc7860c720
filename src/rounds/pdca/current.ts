import { isScalar, stringify } from "yaml";
import { textDigest } from "../../system/text-digest.ts";
import { oneLine } from "../../system/wording.ts";
import type { LineFinding } from "../ledger/ledger.ts";
import type { Metric } from "./baseline.ts";
import { readNumber } from "./baseline.ts";
import type { Reading } from "./measure.ts";
import { YamlReader } from "./yaml-reader.ts";

type Readings = ReadonlyMap<string, Reading>;

/** What `CURRENT.yaml` holds. */
export interface Current {
  readonly readings: Readings;
  /** The fingerprint of the code that was measured. */
  readonly code: string | undefined;
  readonly seal: string | undefined;
  readonly problems: readonly LineFinding[];
}

/** Ties numbers to the code and the commands that gave them, so that an edit to any of the three shows. */
export function sealOf(metrics: readonly Metric[], readings: Readings, code: string | undefined): string {
  const measured = metrics.map(({ name, command, pattern, json }) => [
    name,
    command,
    pattern,
    json,
    readings.get(name),
  ]);
  return textDigest(JSON.stringify([code, measured]));
}

export function renderCurrent(metrics: readonly Metric[], readings: Readings, code: string | undefined): string {
  const content = { version: 1, code, seal: sealOf(metrics, readings, code), metrics: readings };
  return `# Written by \`fable regression collect\`.\n${stringify(content, { lineWidth: 0 })}`;
}

export function parseCurrent(source: string): Current {
  const yaml = new YamlReader(source);
  const top = yaml.top(["code", "seal", "metrics"]);
  const readings = new Map<string, Reading>();
  for (const [name, entry] of yaml.mapping(top.get("metrics")?.value, "metrics")) {
    const owner = `metric "${oneLine(name)}"`;
    // Numbers from another tool are most simply written as `name: 12`.
    const pairs = isScalar(entry.value)
      ? new Map([["value", entry]])
      : yaml.mapping(entry.value, owner, ["value", "error"]);
    const value = readNumber(yaml.text(pairs.get("value")) ?? "");
    const error = yaml.text(pairs.get("error"));
    if (error) readings.set(name, { error });
    else if (value === undefined) yaml.report(entry.key, `${owner} needs a number as its value, or an error`);
    else readings.set(name, { value });
  }
  return { readings, code: yaml.text(top.get("code")), seal: yaml.text(top.get("seal")), problems: yaml.problems };
}
