import { readdirSync, readFileSync } from "node:fs";

const GRACE_MS = 2000;

interface ProcessRow {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
}

function linuxRow(pid: string): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The program's name stands in parentheses and may hold spaces.
    return `${pid} ${stat.slice(stat.lastIndexOf(")") + 2)}`;
  } catch {
    return "";
  }
}

function processTable(): string[] {
  try {
    if (process.platform === "linux") return readdirSync("/proc").filter(Number).map(linuxRow);
    return Bun.spawnSync(["ps", "-Ao", "pid=,state=,ppid=,pgid="]).stdout.toString().split("\n");
  } catch {
    return [];
  }
}

function livingProcesses(): ProcessRow[] {
  return processTable()
    .map((row) => row.trim().split(/\s+/))
    .filter(([, state]) => state !== undefined && !state.startsWith("Z"))
    .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

/** Adds descendants to `tree`, also those that moved to a group of their own, and returns those alive. */
function survivors(tree: Set<number>): number[] {
  const rows = livingProcesses();
  for (let known = -1; known !== tree.size; ) {
    known = tree.size;
    for (const row of rows) if (tree.has(row.parent) || tree.has(row.group)) tree.add(row.pid);
  }
  return rows.map((row) => row.pid).filter((pid) => tree.has(pid));
}

function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has already gone.
    }
  }
}

/** Asks a process and all its descendants to end, and kills those that have not after two seconds. */
export async function endProcessTree(pid: number): Promise<void> {
  if (process.platform === "win32") {
    await Bun.spawn(["taskkill", "/pid", String(pid), "/t", "/f"], { stdout: "ignore", stderr: "ignore" }).exited;
    return;
  }
  const tree = new Set([pid]);
  const everyone = (): number[] => [-pid, ...survivors(tree).filter((other) => other !== process.pid)];
  signalAll(everyone(), "SIGTERM");
  const deadline = Date.now() + GRACE_MS;
  while (Date.now() < deadline && everyone().length > 1) await Bun.sleep(25);
  signalAll(everyone(), "SIGKILL");
}
