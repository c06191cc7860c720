import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { decodeText } from "../../system/encoding.ts";
import { Failure } from "../../system/errors.ts";
import { isFolder, statOf } from "../../system/files.ts";
import { firstJsonFault } from "../../system/json-faults.ts";
import { portableRelative } from "../../system/paths.ts";
import { listAssets, readAsset } from "../../system/self.ts";
import { isRecord, listOf, object, oneOf, optional, text } from "../../system/shape.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";

export interface SuiteFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  readonly bytes: Buffer;
  readonly mode?: number;
}

/** Held in memory, so that nothing near the agent leads to `accept`, `hidden` or `solution`. */
export interface EvalTask {
  readonly name: string;
  readonly prompt: string;
  readonly accept: string;
  readonly checks: readonly string[];
  readonly start: readonly SuiteFile[];
  readonly hidden: readonly SuiteFile[];
  readonly solution: readonly SuiteFile[];
}

const TASK_FILE = "task.json";
const FIELDS = {
  version: optional(oneOf(1)),
  prompt: text,
  accept: text,
  checks: optional(listOf(text)),
  trap: optional(text),
};
const definition = object(FIELDS);

export function assetFiles(folder: string): SuiteFile[] {
  return listAssets(folder).map((path) => ({
    path: path.slice(folder.length + 1),
    bytes: Buffer.from(readAsset(path)),
  }));
}

/** The built-in tasks' tests run on Bun or on Node, whichever this machine has. */
export function builtInFiles(): SuiteFile[] {
  const files = assetFiles("templates/eval");
  if (Bun.which("bun") || !Bun.which("node")) return files;
  const onNode = (bytes: Buffer): Buffer => Buffer.from(bytes.toString().replaceAll("bun test", "node --test"));
  return files.map((file) => (basename(file.path) === TASK_FILE ? { ...file, bytes: onNode(file.bytes) } : file));
}

export function requireBuiltInRuntime(): void {
  if (!Bun.which("bun") && !Bun.which("node")) throw new Failure("The built-in tasks need `bun` or `node` on PATH.");
}

export function writeFiles(folder: string, files: readonly SuiteFile[]): void {
  for (const { path, bytes, mode } of files) {
    const target = join(folder, path);
    // What an agent left at this name may be a link to somewhere else.
    rmSync(target, { recursive: true, force: true });
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, bytes, { mode });
  }
}

function filesOnDisk(top: string, folder = top): SuiteFile[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = name === ".git" ? undefined : statOf(path);
    if (stats?.isDirectory()) return filesOnDisk(top, path);
    return stats?.isFile() ? [{ path: portableRelative(top, path), bytes: readFileSync(path), mode: stats.mode }] : [];
  });
}

function below(folder: string, files: readonly SuiteFile[]): SuiteFile[] {
  const inside = files.filter(({ path }) => path.startsWith(`${folder}/`));
  return inside.map((file) => ({ ...file, path: file.path.slice(folder.length + 1) }));
}

function faultIn(given: unknown): string {
  if (!isRecord(given)) return "it must hold one object, in braces.";
  const [key, shape] = Object.entries(FIELDS).find(([name, field]) => !field.fits(given[name])) ?? [];
  return key ? `"${key}" must be ${shape?.expected}.` : '"prompt" and "accept" must not be empty.';
}

function readTask(name: string, files: readonly SuiteFile[]): EvalTask {
  const refuse = (why: string): Failure => new Failure(`${oneLine(name)}/${TASK_FILE}: ${why}`);
  const bytes = files.find(({ path }) => path === TASK_FILE)?.bytes;
  if (!bytes) throw refuse("it is missing.");
  const source = decodeText(bytes).text;
  const fault = source.trim() ? firstJsonFault(source) : "it is empty.";
  if (fault) throw refuse(fault);
  const given: unknown = parse(source);
  const known = Object.keys(FIELDS);
  const stray = isRecord(given) ? Object.keys(given).find((key) => !known.includes(key)) : undefined;
  if (stray !== undefined) throw refuse(`there is no key "${oneLine(stray)}".${didYouMean(stray, known)}`);
  if (!definition.fits(given) || !given.prompt.trim() || !given.accept.trim()) throw refuse(faultIn(given));
  const { prompt, accept, checks = [] } = given;
  return {
    name,
    prompt,
    accept,
    checks,
    start: below("start", files),
    hidden: below("hidden", files),
    solution: below("solution", files),
  };
}

export function builtInSuite(): EvalTask[] {
  const files = builtInFiles();
  const names = new Set(files.map(({ path }) => path.slice(0, path.indexOf("/"))));
  return [...names].map((name) => readTask(name, below(name, files)));
}

/** A folder of task folders, or one task's folder. */
export function readSuite(folder: string): EvalTask[] {
  if (!isFolder(folder)) throw new Failure(`The suite ${oneLine(folder)} is not a folder.`);
  const isTask = (path: string): boolean => [TASK_FILE, "start"].some((name) => statOf(join(path, name)));
  const within = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  const tasks = statOf(join(folder, TASK_FILE)) ? [resolve(folder)] : within.filter(isTask);
  if (tasks.length > 0) return tasks.map((path) => readTask(basename(path), filesOnDisk(path)));
  throw new Failure(
    `${oneLine(folder)} holds no folder with a ${TASK_FILE}. \`fable eval --export DIR\` writes examples.`,
  );
}
