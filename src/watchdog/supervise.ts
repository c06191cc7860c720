import { roughDuration, SECOND } from "../system/clock.ts";
import { errorMessage, startFailure } from "../system/errors.ts";
import { endProcessTree } from "../system/process-tree.ts";
import { stopSignals } from "../system/signals.ts";
import { type Report, type Slot, writeHeartbeat } from "./heartbeats.ts";
import { identify } from "./process-identity.ts";

interface Supervision {
  readonly slot: Slot;
  readonly job: Pick<Report, "step" | "card" | "timeoutSeconds">;
  /** Whether the program is registered to be ended when it stalls. */
  readonly killable: boolean;
  readonly settings: { readonly timeoutSeconds: number; readonly kill: boolean };
  readonly warn: (message: string) => void;
}

const TICK_MS = 200;
/** A server left behind by the program can hold its pipes open for ever. */
const DRAIN_MS = 500;
const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

// Not `runProcess`: the program must keep our stdin, and its output must pass byte for byte.
function start(argv: readonly string[]): Bun.Subprocess<"inherit", "pipe", "pipe"> {
  // Into a pipe, Python would hold its output back and look stalled.
  const env = { PYTHONUNBUFFERED: "1", ...process.env };
  try {
    return Bun.spawn([...argv], { env, stdin: "inherit", stdout: "pipe", stderr: "pipe" });
  } catch (error) {
    throw startFailure(argv, error);
  }
}

/** Copies a program's output on, and knows how long the program has been quiet. */
class OutputWatch {
  lastOutput = Date.now();
  #writing = 0;
  readonly #readers: ReadableStreamDefaultReader<Uint8Array>[] = [];
  #open = 0;

  /** Time spent waiting for a slow reader of ours is not the program's silence. */
  get quietMs(): number {
    if (this.#writing > 0) this.lastOutput = Date.now();
    return Date.now() - this.lastOutput;
  }

  async copy(source: ReadableStream<Uint8Array>, target: NodeJS.WriteStream): Promise<void> {
    const reader = source.getReader() as ReadableStreamDefaultReader<Uint8Array>;
    this.#readers.push(reader);
    this.#open++;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const bytes = chunk.value;
      this.#writing++;
      const failed = await new Promise((resolve) => target.write(bytes, resolve));
      this.#writing--;
      this.lastOutput = Date.now();
      // Closing our end gives the program the broken pipe that it would have had without us.
      if (failed) await reader.cancel();
    }
    this.#open--;
  }

  async drain(): Promise<void> {
    for (let waited = 0; this.#open > 0 && waited < DRAIN_MS; waited += this.#writing > 0 ? 0 : 5) await Bun.sleep(5);
    await Promise.all(this.#readers.map((reader) => reader.cancel()));
  }
}

/** Runs an unmodified program, beating whenever it prints. Returns its exit status, or 124 if it was ended as stalled. */
export async function supervise(argv: readonly string[], supervision: Supervision): Promise<number> {
  const { slot, job, settings, warn } = supervision;
  const child = start(argv);
  const output = new OutputWatch();
  void output.copy(child.stdout, process.stdout);
  void output.copy(child.stderr, process.stderr);

  let ending: { status: string; exitCode: number; done: Promise<void> } | undefined;
  const end = (status: string, exitCode: number): void => {
    ending ??= { status, exitCode, done: endProcessTree(child.pid) };
  };
  for (const signal of stopSignals()) process.on(signal, () => end("stopped", SIGNAL_EXITS[signal]));

  let warnedOfDisk = false;
  const beat = (report: Pick<Report, "status" | "killable" | "data">, at?: number): void => {
    try {
      writeHeartbeat(slot, { ...job, ...report }, at);
    } catch (error) {
      if (!warnedOfDisk) warn(`${errorMessage(error)} The program runs on without heartbeats.`);
      warnedOfDisk = true;
    }
  };

  const killable = supervision.killable ? identify(child.pid) : undefined;
  const timeoutMs = (job.timeoutSeconds ?? settings.timeoutSeconds) * SECOND;
  let beatenAt = 0;
  let warnedAt = 0;
  const tick = (): void => {
    const { quietMs, lastOutput } = output;
    if (lastOutput !== beatenAt) beat({ status: "running", killable }, lastOutput);
    beatenAt = lastOutput;
    if (quietMs <= Math.max(timeoutMs, TICK_MS) || warnedAt === lastOutput) return;
    warnedAt = lastOutput;
    const kills = settings.kill && supervision.killable;
    warn(`"${job.step}" has stalled: no output for ${roughDuration(quietMs)}.${kills ? " Killing it." : ""}`);
    if (kills) end("killed", 124);
  };
  tick();
  const ticker = setInterval(tick, TICK_MS);
  const status = await child.exited;
  clearInterval(ticker);
  await ending?.done;
  await output.drain();
  const exitCode = ending?.exitCode ?? status;
  beat({ status: ending?.status ?? (exitCode === 0 ? "done" : "failed"), data: { exitCode } });
  return exitCode;
}
