import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Config } from "../project/config/config.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { configSummariesDirectory, stateDirectory } from "../project/state/folders.ts";
import { hookCalls, incidents } from "../project/state/streams.ts";
import { DAY, HOUR } from "../system/clock.ts";
import { folderEntries, isFolder, makePrivateDirectory, statOf } from "../system/files.ts";
import { TOUCH_INTERVAL_MS } from "./copies.ts";
import { recordTime } from "./records.ts";

const LAST_PRUNED = "last-pruned";
/** File times lag the clock, by up to two seconds on some file systems. */
const CLOCK_SLACK_MS = 2000;

interface StoredFile {
  readonly path: string;
  readonly size: number;
  readonly lastUsed: number;
  readonly isRecord: boolean;
}

function storedFiles(store: string): StoredFile[] {
  if (!statOf(store)) return [];
  for (const name of folderEntries(store).filter((entry) => entry.startsWith("scratch-"))) {
    const abandoned = (statOf(join(store, name))?.mtimeMs ?? 0) < Date.now() - HOUR;
    if (abandoned) rmSync(join(store, name), { recursive: true, force: true });
  }
  const folders = folderEntries(store).filter((name) => !name.startsWith("scratch-") && isFolder(join(store, name)));
  const paths = folders.flatMap((folder) =>
    readdirSync(join(store, folder), { recursive: true, encoding: "utf8" }).map((name) => join(store, folder, name)),
  );
  return paths.flatMap((path) => {
    const stats = statOf(path);
    const began = recordTime(basename(path));
    const lastUsed = began === undefined ? (stats?.mtimeMs ?? 0) + TOUCH_INTERVAL_MS : began - CLOCK_SLACK_MS;
    return stats?.isFile() ? [{ path, size: stats.size, lastUsed, isRecord: began !== undefined }] : [];
  });
}

/** Files last used before this go: for their age, or because newer ones fill the space. The newest snapshot may overfill it. */
function cutoff(newestFirst: readonly StoredFile[], { keepDays, maxTotalMiB }: Config["snapshots"]): number {
  let room = maxTotalMiB * 1024 * 1024;
  const firstOver = newestFirst.find(({ size }) => {
    room -= size;
    return room < 0;
  });
  const newestSnapshot = newestFirst.find(({ isRecord }) => isRecord)?.lastUsed ?? Number.POSITIVE_INFINITY;
  return Math.max(Date.now() - keepDays * DAY, firstOver ? Math.min(firstOver.lastUsed + 1, newestSnapshot) : 0);
}

/**
 * An object is touched when a snapshot uses it again, so nothing that a snapshot needs is much older than its record.
 * One cut by time therefore never breaks a snapshot that stays, and needs no lock against a session taking a new one.
 */
function pruneSnapshots(projectFolders: readonly string[], limits: Config["snapshots"]): void {
  const files = projectFolders.flatMap((folder) => storedFiles(join(folder, "snapshots")));
  const before = cutoff(
    files.sort((a, b) => b.lastUsed - a.lastUsed),
    limits,
  );
  const expired = files.filter(({ lastUsed }) => lastUsed < before);
  for (const { path } of expired.filter(({ isRecord }) => isRecord)) rmSync(path, { force: true });
  for (const { path } of expired)
    if ((statOf(path)?.mtimeMs ?? before) + TOUCH_INTERVAL_MS < before) rmSync(path, { force: true });
}

function pathsIn(folder: string): string[] {
  return folderEntries(folder).map((name) => join(folder, name));
}

/** Removes each path that, with all directly inside it, was last changed before a time. */
function removeIdle(paths: readonly string[], before: number): void {
  const isIdle = (path: string): boolean => (statOf(path)?.mtimeMs ?? 0) < before;
  for (const path of paths) {
    if (isIdle(path) && pathsIn(path).every(isIdle)) rmSync(path, { recursive: true, force: true });
  }
}

/** `FABLE_STATE_DIR` may name a folder with a `projects` or `sessions` of its own, so only what bears fable's marks goes. */
function prune({ config }: RuleContext): undefined {
  const state = makePrivateDirectory(stateDirectory());
  writeFileSync(join(state, LAST_PRUNED), "");
  const projects = pathsIn(join(state, "projects")).filter((path) => /-[\da-f]{16}$/.test(path));
  const sessions = pathsIn(join(state, "sessions")).filter((path) => statOf(join(path, `${hookCalls.name}.jsonl`)));
  const before = Date.now() - config.state.keepDays * DAY;
  pruneSnapshots(projects, config.snapshots);
  removeIdle([...sessions, ...pathsIn(configSummariesDirectory()), join(state, `${incidents.name}.jsonl`)], before);
  removeIdle(projects, Math.min(before, Date.now() - config.snapshots.keepDays * DAY));
}

export default {
  // A session that is killed has no end, but a start is waited for, so it prunes only now and then.
  SessionStart(_event, context) {
    const last = statOf(join(stateDirectory(), LAST_PRUNED))?.mtimeMs ?? 0;
    return last < Date.now() - HOUR ? prune(context) : undefined;
  },
  SessionEnd: (_event, context) => prune(context),
} satisfies Handlers;
