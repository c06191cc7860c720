import { resolve } from "node:path";
import type { Config } from "../../project/config/config.ts";
import { containedFablePath, fablePath } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { projectJournal } from "../../project/state/journal.ts";
import { takeSnapshot } from "../../snapshots/snapshot.ts";
import { writeTextFile } from "../../system/atomic-write.ts";
import type { TextFile } from "../../system/encoding.ts";
import { Failure } from "../../system/errors.ts";
import { readTextFile } from "../../system/files.ts";
import { writeWithFolders } from "../../system/new-folder.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";
import { listed } from "../../system/wording.ts";
import { BASELINE_FILE, CURRENT_FILE, type Metric, parseBaseline, withValues } from "./baseline.ts";
import { acceptedRegressions } from "./closed-rounds.ts";
import { type Comparison, compare, namesWith } from "./compare.ts";
import { type Current, parseCurrent, renderCurrent, sealOf } from "./current.ts";
import { type CodeSource, codeFingerprint, hasCodeChanged } from "./fingerprint.ts";
import { measure, type Reading } from "./measure.ts";
import { passMarkerFault, removePassMarker, writePassMarker } from "./pass-marker.ts";
import { notUnderstood } from "./yaml-reader.ts";

export interface RegressionReport {
  readonly passed: boolean;
  readonly metrics: readonly Comparison[];
  /** What the table does not show. */
  readonly note: string | null;
}

const COLLECT_AGAIN = "Run `fable regression collect`.";

/** One baseline and one file of current numbers. Paths default to those in `.fable/`. */
export class Regression {
  readonly #baselinePath: string;
  readonly #currentPath: string;
  readonly #baseline: TextFile;
  readonly #metrics: readonly Metric[];

  constructor(
    private readonly project: Project,
    private readonly config: Config,
    paths: { readonly baseline?: string; readonly current?: string },
  ) {
    const locate = (given: string | undefined, name: string): string => {
      const path = given === undefined ? fablePath(project, name) : resolve(project.cwd, given);
      const folder = fablePath(project, ".");
      return realPath(isWithin(path, folder) ? containedFablePath(project, portableRelative(folder, path)) : path);
    };
    this.#baselinePath = locate(paths.baseline, BASELINE_FILE);
    this.#currentPath = locate(paths.current, CURRENT_FILE);
    const file = readTextFile(this.#baselinePath);
    if (!file)
      throw new Failure(`${this.#baselinePath} does not exist. \`fable init --pdca\` writes one to start from.`);
    const { metrics, problems } = parseBaseline(file.text);
    if (problems.length > 0) throw notUnderstood(this.#baselinePath, problems);
    if (metrics.length === 0) throw new Failure(`${this.#baselinePath} has no metrics yet.`);
    this.#baseline = file;
    this.#metrics = metrics;
  }

  async collect(onStart: (metric: Metric) => void): Promise<RegressionReport> {
    // A file that is not ours is refused before any command runs.
    this.#readCurrent();
    const readings = new Map<string, Reading>();
    for (const metric of this.#metrics) {
      onStart(metric);
      readings.set(metric.name, await measure(metric, this.project.root));
    }
    const code = codeFingerprint(this.#code(this.#currentPath));
    writeWithFolders(this.#currentPath, renderCurrent(this.#metrics, readings, code));
    const metrics = this.#metrics.map((metric) => compare(metric, readings.get(metric.name)));
    const passed = namesWith(metrics, "failed").length === 0;
    if (!passed || namesWith(metrics, "regressed").length > 0) this.#mark(false);
    return { passed, metrics, note: null };
  }

  check(): RegressionReport {
    const [current, metrics] = this.#compared();
    const stale = this.#staleness(current);
    const passed = !stale && metrics.every(({ status }) => status !== "regressed" && status !== "failed");
    const sealed = current.seal === sealOf(this.#metrics, current.readings, current.code);
    this.#mark(passed && sealed);
    const unsealed = `These numbers were edited, or collected with other commands, so they do not open the check gate. ${COLLECT_AGAIN}`;
    return { passed, metrics, note: stale ?? (passed && !sealed ? unsealed : null) };
  }

  update(): RegressionReport {
    const [current, metrics] = this.#compared();
    const failed = namesWith(metrics, "failed");
    const refusal = failed.length > 0 ? `There is no number for ${listed(failed)}.` : this.#staleness(current);
    if (refusal) return { passed: false, metrics, note: `The baseline is unchanged. ${refusal}` };
    const hadPassed = this.#isProjectBaseline() && passMarkerFault(this.project, this.#code()) === undefined;
    const values = new Map(
      metrics.flatMap(({ name, current }) => (current === null ? [] : [[name, current] as const])),
    );
    const text = withValues(this.#baseline.text, values);
    if (text !== this.#baseline.text) writeTextFile(this.#baselinePath, { ...this.#baseline, text });
    const regressed = namesWith(metrics, "regressed");
    // Promoting numbers that passed must not undo their pass.
    this.#mark(hadPassed && regressed.length === 0, text);
    if (regressed.length === 0) return { passed: true, metrics, note: null };
    projectJournal(this.project.root).append(acceptedRegressions, { metrics: regressed });
    return { passed: true, metrics, note: `This accepts a regression of ${listed(regressed)}.` };
  }

  #code(except?: string): CodeSource {
    const { project, config } = this;
    return { root: project.root, config, snapshot: () => takeSnapshot(project.gitRoot, config), except };
  }

  #readCurrent(): Current | undefined {
    const file = readTextFile(this.#currentPath);
    const current = file && parseCurrent(file.text);
    if (current?.problems.length) throw notUnderstood(this.#currentPath, current.problems);
    return current;
  }

  #compared(): [Current, Comparison[]] {
    const current = this.#readCurrent();
    if (!current) throw new Failure(`${this.#currentPath} does not exist. ${COLLECT_AGAIN}`);
    return [current, this.#metrics.map((metric) => compare(metric, current.readings.get(metric.name)))];
  }

  #staleness({ code }: Current): string | undefined {
    const changed = code !== undefined && hasCodeChanged(code, this.#code(this.#currentPath));
    return changed ? `The code has changed since these numbers were collected. ${COLLECT_AGAIN}` : undefined;
  }

  #isProjectBaseline(): boolean {
    return this.#baselinePath === realPath(fablePath(this.project, BASELINE_FILE));
  }

  /** The marker speaks for the project's own baseline only. */
  #mark(passed: boolean, baselineSource = this.#baseline.text): void {
    if (!this.#isProjectBaseline()) return;
    const code = passed ? codeFingerprint(this.#code()) : undefined;
    if (code) writePassMarker(this.project, code, baselineSource);
    else if (passed) throw new Failure("The check passed, but this folder is too large to fingerprint without git.");
    else removePassMarker(this.project);
  }
}
