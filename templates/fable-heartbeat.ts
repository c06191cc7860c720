// Heartbeats for fable's watchdog. Copy this file into your project; it needs only Node's own modules.
//
//   heartbeat("compile", "running", { files: 42 });
//   heartbeat("compile", "done");
import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { chmodSync, existsSync, lstatSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let firstBeat: number | undefined;

/**
 * Reports that a job is alive, or with "done" or "failed" that it has ended.
 *
 * The card is FABLE_CARD_ID unless one is given. Threads and tasks that work side by side each need their own.
 * With `killable`, this process agrees to be ended if it stalls while FABLE_WATCHDOG_KILL is on. That needs `fable` on
 * PATH. Returns false if the beat could not be written: it never stops the job.
 */
export function heartbeat(
  step: string,
  status = "running",
  data?: unknown,
  { killable = false, card = process.env.FABLE_CARD_ID } = {},
): boolean {
  const { CLAUDE_CODE_SESSION_ID, FABLE_SESSION_ID } = process.env;
  const json = asJson(data);
  try {
    if (killable) {
      const options = ["--kill-pid", String(process.pid), ...(card ? [`--card=${card}`] : [])];
      const args = ["heartbeat", ...options, "--", step, status, json];
      const run = spawnSync("fable", args, { stdio: ["ignore", "ignore", "inherit"] });
      if (run.status === 0) return true;
      if (run.error) console.error(`fable-heartbeat: not registered for killing: ${run.error.message}`);
    }
    const folder = privateFolder(CLAUDE_CODE_SESSION_ID || FABLE_SESSION_ID || "standalone");
    const at = Date.now();
    firstBeat ??= at;
    const onCard = card ? { card, sender: { pid: process.pid, since: firstBeat } } : {};
    const record = { v: 1, at, step, status, ...onCard, data: JSON.parse(json) };
    const name = card ? `card-${fileName(card)}.${process.pid}` : `step-${fileName(step)}`;
    const temporary = join(folder, `${randomUUID()}.tmp`);
    writeFileSync(temporary, JSON.stringify(record), { mode: 0o600 });
    renameSync(temporary, join(folder, `${name}.json`));
    return true;
  } catch {
    return false;
  }
}

function asJson(data: unknown): string {
  try {
    return JSON.stringify(data, (_key, value) => (typeof value === "bigint" ? String(value) : value)) ?? "null";
  } catch {
    // Data that refers to itself must not cost the beat.
    return "null";
  }
}

function fileName(name: string): string {
  if (/^(?!(con|prn|aux|nul|com\d|lpt\d)$)\w[\w-]{0,79}$/i.test(name)) return name;
  const digest = createHash("sha256").update(name).digest("hex").slice(0, 16);
  return `${name.replace(/[^\w-]+/g, "_").slice(0, 40)}~${digest}`;
}

function isOwn(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
}

function privateFolder(session: string): string {
  let path = tmpdir();
  let root = "fable-mode-sessions";
  if (existsSync(join(path, root)) && !isOwn(join(path, root))) root += `-${process.getuid?.() ?? 0}`;
  for (const part of [root, fileName(session), "watchdog"]) {
    path = join(path, part);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    if (!isOwn(path)) throw new Error(`${path} is not yours`);
    chmodSync(path, 0o700);
  }
  return path;
}
