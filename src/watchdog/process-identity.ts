import { readFileSync } from "node:fs";
import { endProcessTree } from "../system/process-tree.ts";
import { type Infer, number, object, text } from "../system/shape.ts";

/** Systems reuse process ids. With its start time, an id names one process for good. */
export const processIdentity = object({ pid: number, started: text });
export type ProcessIdentity = Infer<typeof processIdentity>;

interface ProcessFacts {
  readonly parent: number;
  readonly started: string;
}

const MOST_ANCESTORS = 8;

function onLinux(pid: number): ProcessFacts | undefined {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // The start time counts ticks since boot, so it means nothing without the boot.
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  return fields[0] === "Z" ? undefined : { parent: Number(fields[1]), started: `${boot}:${fields[19]}` };
}

function askSystem(argv: string[]): string {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  return Bun.spawnSync(argv, { env, timeout: 10_000, windowsHide: true }).stdout.toString().trim();
}

function onWindows(pid: number): ProcessFacts | undefined {
  const query = `Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}' | % { $_.ParentProcessId; $_.CreationDate.ToFileTimeUtc() }`;
  const [parent, started] = askSystem(["powershell", "-NoProfile", "-NonInteractive", "-Command", query]).split(/\s+/);
  return started ? { parent: Number(parent), started } : undefined;
}

function byPs(pid: number): ProcessFacts | undefined {
  const row = askSystem(["ps", "-o", "state=", "-o", "ppid=", "-o", "lstart=", "-p", String(pid)]);
  const [state, parent, ...started] = row.split(/\s+/);
  return started.length > 0 && !state?.startsWith("Z")
    ? { parent: Number(parent), started: started.join(" ") }
    : undefined;
}

function factsOf(pid: number): ProcessFacts | undefined {
  if (!Number.isInteger(pid) || pid < 1) return undefined;
  try {
    return (process.platform === "linux" ? onLinux : process.platform === "win32" ? onWindows : byPs)(pid);
  } catch {
    return undefined;
  }
}

/** Undefined for a process that is not running. */
export function identify(pid: number): ProcessIdentity | undefined {
  const facts = factsOf(pid);
  return facts && { pid, started: facts.started };
}

export function isStillRunning({ pid, started }: ProcessIdentity): boolean {
  return factsOf(pid)?.started === started;
}

/** Whether a process is this one, or started it, directly or through a few others. */
export function isCaller(pid: number): boolean {
  let ancestor: number | undefined = process.ppid;
  for (let steps = 0; ancestor && ancestor !== pid && steps < MOST_ANCESTORS; steps++) {
    ancestor = factsOf(ancestor)?.parent;
  }
  return ancestor === pid || pid === process.pid;
}

/** Ends the process and its descendants. False if it is gone, or if its id now belongs to another. */
export async function endIdentified(identity: ProcessIdentity): Promise<boolean> {
  // A signal to the group of process 1 would reach every process.
  if (identity.pid === 1 || !isStillRunning(identity)) return false;
  await endProcessTree(identity.pid);
  return true;
}
