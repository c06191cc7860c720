import { shellInvocation } from "../../clients/shell.ts";
import { SECOND } from "../../system/clock.ts";
import { splitLines } from "../../system/encoding.ts";
import { Failure } from "../../system/errors.ts";
import { runProcess } from "../../system/process.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { parseJson } from "../../system/shape.ts";
import { oneLine } from "../../system/wording.ts";
import type { Metric } from "./baseline.ts";
import { readNumber } from "./baseline.ts";

/** A number, or why there is none. It is never taken to be zero. */
export type Reading = { readonly value: number } | { readonly error: string };

function lastLine(output: string): string {
  return splitLines(output.trim()).at(-1) ?? "";
}

function excerpt(output: string): string {
  return `"${oneLine(redactSecrets(output.slice(0, 1000)), 80)}"`;
}

function reading(text: string, where: string): Reading {
  const value = readNumber(text.trim());
  return value === undefined ? { error: `${where} is ${excerpt(text)}, not a number` } : { value };
}

function byPattern(pattern: string, output: string): Reading {
  const match = [...output.matchAll(new RegExp(pattern, "gm"))].at(-1);
  return match ? reading(match[1] ?? match[0], "the match") : { error: "the pattern matches nothing in the output" };
}

function byPath(path: string, stdout: string): Reading {
  // Package runners print a banner before the program's own output.
  let node = parseJson(stdout) ?? parseJson(stdout.slice(stdout.search(/^[{[]/m))) ?? parseJson(lastLine(stdout));
  if (node === undefined) return { error: "the output is not JSON" };
  for (const key of path.split(/[.[\]]/).filter(Boolean)) {
    node = typeof node === "object" && node !== null && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined;
  }
  if (node === undefined) return { error: `the JSON has no ${oneLine(path)}` };
  return reading(typeof node === "string" ? node : JSON.stringify(node), oneLine(path));
}

function onLastLine(stdout: string): Reading {
  const line = lastLine(stdout);
  const [only, ...others] = line.match(/(?<![\w.]|\w-)[-+]?\.?\d(?:[\d,.]*\d)?(?:e[-+]?\d+)?/gi) ?? [];
  if (only === undefined)
    return { error: line ? `no number in the last line, ${excerpt(line)}` : "the command printed nothing" };
  if (others.length > 0) return { error: `several numbers in the last line, ${excerpt(line)}; add a pattern` };
  return reading(only, "the output");
}

export function readOutput(
  { pattern, json }: Pick<Metric, "pattern" | "json">,
  stdout: string,
  output: string,
): Reading {
  if (pattern) return byPattern(pattern, Bun.stripANSI(output));
  return json ? byPath(json, Bun.stripANSI(stdout)) : onLastLine(Bun.stripANSI(stdout));
}

export async function measure(metric: Metric, cwd: string): Promise<Reading> {
  const argv = shellInvocation(metric.command);
  const run = await runProcess(argv, { cwd, timeoutMs: metric.timeoutSeconds * SECOND });
  if (run.ending === "interrupted") throw new Failure("Interrupted. Nothing was written.");
  if (run.ending === "timeout") return { error: `the command did not end within ${metric.timeoutSeconds} s` };
  if (run.exitCode === 0) return readOutput(metric, run.stdout, run.output);
  const said = lastLine(run.output);
  return { error: `the command exited ${run.exitCode}${said ? `: ${excerpt(said)}` : ""}` };
}
