import { rmSync } from "node:fs";
import { editFableFile } from "../../project/fable-edits.ts";
import { containedFablePath, readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { asShape, object, oneOf, parseJson, text } from "../../system/shape.ts";
import { textDigest } from "../../system/text-digest.ts";
import { BASELINE_FILE, PASS_MARKER } from "./baseline.ts";
import { type CodeSource, hasCodeChanged } from "./fingerprint.ts";

const markerShape = object({ version: oneOf(1), code: text, baseline: text });

export function writePassMarker(project: Project, code: string, baselineSource: string): void {
  const marker = { version: 1, code, baseline: textDigest(baselineSource) };
  editFableFile(project, PASS_MARKER, () => `${JSON.stringify(marker)}\n`);
}

export function removePassMarker(project: Project): void {
  rmSync(containedFablePath(project, PASS_MARKER), { force: true });
}

/** Why the marker does not stand for a passing check of this code against this baseline. Undefined if it does. */
export function passMarkerFault(project: Project, source: CodeSource): string | undefined {
  const file = readFableFile(project, PASS_MARKER);
  if (!file) return "no regression check has passed";
  const marker = asShape(markerShape, parseJson(file.text));
  if (!marker) return `${PASS_MARKER} was not written by a passing regression check`;
  const baseline = readFableFile(project, BASELINE_FILE);
  if (!baseline || textDigest(baseline.text) !== marker.baseline) {
    return `${BASELINE_FILE} has changed since the regression check passed`;
  }
  return hasCodeChanged(marker.code, source) ? "the code has changed since the regression check passed" : undefined;
}
