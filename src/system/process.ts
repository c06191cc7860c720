import { startFailure } from "./errors.ts";
import { endProcessTree } from "./process-tree.ts";
import { stopSignals } from "./signals.ts";

export interface RunOptions {
  readonly cwd: string;
  /** Laid over this process's environment; undefined removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly input?: string;
  readonly timeoutMs?: number;
  /** Ends the process tree when aborted. Ctrl-C and SIGTERM do so without it. */
  readonly signal?: AbortSignal;
  readonly onStart?: (pid: number) => void;
  readonly onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

export interface RunResult {
  readonly ending: "exited" | "timeout" | "interrupted";
  /** 124 after a timeout and 130 after an interrupt, as in a shell. */
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  /** Both streams in order of arrival. Each of the three keeps its last 4 million characters or more. */
  readonly output: string;
  readonly milliseconds: number;
}

const KEPT_CHARACTERS = 4_000_000;
/** A server left behind by the program can hold its pipes open for ever. */
const DRAIN_MS = 500;

function appended(kept: string, text: string): string {
  return (kept.length > 2 * KEPT_CHARACTERS ? kept.slice(-KEPT_CHARACTERS) : kept) + text;
}

function start(argv: readonly string[], options: RunOptions): Bun.Subprocess<"ignore" | Buffer, "pipe", "pipe"> {
  try {
    return Bun.spawn([...argv], {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      stdin: options.input === undefined ? "ignore" : Buffer.from(options.input),
      stdout: "pipe",
      stderr: "pipe",
      // Its own process group, so that grandchildren can be ended too.
      detached: process.platform !== "win32",
      windowsHide: true,
      // cmd does not read the backslash escapes that other programs expect.
      windowsVerbatimArguments: /(^|\\)cmd(\.exe)?$/i.test(argv[0] ?? ""),
    });
  } catch (error) {
    throw startFailure(argv, error);
  }
}

/** Runs a program to its end. A timeout or an interrupt ends its whole process tree before this returns. */
export async function runProcess(argv: readonly string[], options: RunOptions): Promise<RunResult> {
  const started = performance.now();
  const child = start(argv, options);
  const kept = { stdout: "", stderr: "", output: "" };
  let ending: RunResult["ending"] = "exited";
  let ended: Promise<void> | undefined;
  const end = (why: RunResult["ending"]): void => {
    if (ended) return;
    ending = why;
    ended = endProcessTree(child.pid);
  };
  const interrupt = (): void => end("interrupted");
  const timer = options.timeoutMs
    ? setTimeout(() => end("timeout"), Math.min(options.timeoutMs, 2 ** 31 - 1))
    : undefined;
  for (const signal of stopSignals()) process.on(signal, interrupt);
  options.signal?.addEventListener("abort", interrupt);
  if (options.signal?.aborted) interrupt();
  options.onStart?.(child.pid);

  const readers = { stdout: child.stdout.getReader(), stderr: child.stderr.getReader() };
  const drain = async (stream: "stdout" | "stderr"): Promise<void> => {
    const decoder = new TextDecoder();
    for (let chunk = await readers[stream].read(); !chunk.done; chunk = await readers[stream].read()) {
      const text = decoder.decode(chunk.value, { stream: true });
      kept[stream] = appended(kept[stream], text);
      kept.output = appended(kept.output, text);
      options.onOutput?.(text, stream);
    }
  };
  const drained = Promise.all([drain("stdout"), drain("stderr")]);
  const status = await child.exited;
  clearTimeout(timer);
  await ended;
  const giveUp = setTimeout(() => Promise.all([readers.stdout.cancel(), readers.stderr.cancel()]), DRAIN_MS);
  await drained;
  clearTimeout(giveUp);
  for (const signal of stopSignals()) process.off(signal, interrupt);
  options.signal?.removeEventListener("abort", interrupt);
  const exitCode = { exited: status, timeout: 124, interrupted: 130 }[ending];
  return { ending, exitCode, ...kept, milliseconds: performance.now() - started };
}
