import { chmodSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { enclosingSessionId } from "../clients/index.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { DAY } from "../system/clock.ts";
import { errorMessage, Failure } from "../system/errors.ts";
import { safeFileName } from "../system/file-names.ts";
import { folderEntries, makePrivateDirectory, readTail, statOf } from "../system/files.ts";
import { atLeast, type Infer, number, object, oneOf, optional, parseJson, text } from "../system/shape.ts";
import { isRunning } from "../system/signals.ts";
import { isOwnFolder, sessionsFolder } from "./folders.ts";
import { processIdentity } from "./process-identity.ts";

const FORMAT_VERSION = 1;
const KEPT_FOR = 7 * DAY;
const LARGEST_FILE = 4 * 1024 * 1024;

/** The clients in `templates/` write this format too. */
const stored = object({
  v: oneOf(FORMAT_VERSION),
  at: number,
  step: text,
  status: text,
  card: optional(text),
  timeoutSeconds: optional(atLeast(0)),
  /** On a card: the process that beats, and when it first did. */
  sender: optional(object({ pid: number, since: number })),
  /** The process that agreed to be ended if this beat is its last. */
  killable: optional(processIdentity),
});

export type Report = Omit<Infer<typeof stored>, "v" | "at"> & { readonly data?: unknown };

/** Where a job's latest beat is kept. Each new one replaces it. */
export interface Slot {
  readonly session: string;
  readonly name: string;
}

export type Heartbeat = Report & { readonly at: number; readonly session: string; readonly path: string };

export function currentSession(): string {
  return enclosingSessionId() ?? "standalone";
}

const FINISHED =
  /^(done|finished|completed?|ok|success|succeeded|pass(ed)?|fail(ed|ure)?|error|cancell?ed|aborted|stopped|skipped|killed)$/i;

export function isFinished({ status }: Report): boolean {
  return FINISHED.test(status.trim());
}

function claimFolder(path: string): string {
  try {
    makePrivateDirectory(path);
  } catch (error) {
    throw new Failure(`Could not make a folder for heartbeats: ${errorMessage(error)}`, { cause: error });
  }
  if (!isOwnFolder(path)) throw new Failure(`${path} is a link or is not yours. Set TMPDIR to a folder of your own.`);
  // The kit that fable replaces left these folders open to others.
  chmodSync(path, 0o700);
  return path;
}

function store(path: string, report: Report, at: number): void {
  const { step, status, card, timeoutSeconds, sender, killable, data } = report;
  const record = { v: FORMAT_VERSION, at, step, status, card, timeoutSeconds, sender, killable, data };
  writeAtomically(path, `${JSON.stringify(record)}\n`, 0o600);
}

export function writeHeartbeat({ session, name }: Slot, report: Report, at = Date.now()): void {
  const ofSession = claimFolder(join(claimFolder(sessionsFolder().path), safeFileName(session)));
  store(join(claimFolder(join(ofSession, "watchdog")), `${name}.json`), report, at);
}

/** Without a card, each step is a job of its own. */
export function beatForStep(session: string, report: Report): void {
  writeHeartbeat({ session, name: `step-${safeFileName(report.step)}` }, report);
}

/** The steps of one process on a card follow one another, so they share a slot. */
export function beatForCard(session: string, card: string, pid: number, report: Report): void {
  const name = `card-${safeFileName(card)}.${pid}`;
  const earlier = readHeartbeats(session).find(({ path }) => basename(path) === `${name}.json`);
  const at = Date.now();
  writeHeartbeat({ session, name }, { ...report, sender: { pid, since: earlier?.sender?.since ?? at } }, at);
}

/** Reports the end of a job that no longer can. */
export function markEnded(beat: Heartbeat, status: "killed" | "stopped"): void {
  store(beat.path, { ...beat, status, killable: undefined }, Date.now());
}

function namesIn(folder: string): string[] {
  return isOwnFolder(folder) ? folderEntries(folder).sort() : [];
}

function readHeartbeat(session: string, path: string): Heartbeat[] {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.uid !== (process.getuid?.() ?? stats.uid)) return [];
  const record = parseJson(readTail(path, LARGEST_FILE)?.trim() ?? "");
  if (!stored.fits(record)) return [];
  if (Date.now() - record.at < KEPT_FOR) return [{ ...record, session, path }];
  rmSync(path, { force: true });
  return [];
}

/** Whether a job that another process began on the same card has been carried on or finished by this one. */
function takesOver(later: Heartbeat, earlier: Heartbeat): boolean {
  const cardOf = ({ path }: Heartbeat): string | undefined => basename(path).split(".")[0];
  if (!later.sender || !earlier.sender || cardOf(later) !== cardOf(earlier)) return false;
  const beganAfter = later.sender.since >= earlier.at;
  if (beganAfter && later.step === earlier.step) return true;
  return (beganAfter || isFinished(later)) && !isRunning(earlier.sender.pid);
}

function withoutTakenOver(beats: readonly Heartbeat[]): Heartbeat[] {
  const newestFirst = beats.toSorted((a, b) => b.at - a.at);
  return beats.filter((beat) => {
    const isOver = newestFirst.some((other) => other.at > beat.at && takesOver(other, beat));
    if (isOver) rmSync(beat.path, { force: true });
    return !isOver;
  });
}

/** The latest beat of each job in one session, or in all. Those taken over or a week old are removed on the way. */
export function readHeartbeats(session?: string): Heartbeat[] {
  const { path, exists } = sessionsFolder();
  if (!exists) return [];
  const sessions = session === undefined ? namesIn(path) : [safeFileName(session)];
  return sessions
    .filter((name) => isOwnFolder(join(path, name)))
    .flatMap((name) => {
      const folder = join(path, name, "watchdog");
      const files = namesIn(folder).filter((file) => file.endsWith(".json"));
      return withoutTakenOver(files.flatMap((file) => readHeartbeat(name, join(folder, file))));
    });
}
