import type { Scratch } from "./scratch.ts";

export interface Contender {
  readonly argv: readonly string[];
  readonly input?: () => string;
  /** Runs before each timing, outside it. */
  readonly prepare?: () => void;
  /** Text that the output must hold, so that a contender that does nothing cannot win. Otherwise it is not looked at. */
  readonly says?: string;
}

export interface Figures {
  readonly milliseconds: number;
  readonly cpuMilliseconds: number;
  /** NaN where `time` is not installed. */
  readonly megabytes: number;
}

const WARM_UP_ROUNDS = 2;

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function shuffled<T>(items: readonly T[]): T[] {
  const drawn = items.map((item) => ({ item, place: Math.random() }));
  return drawn.sort((a, b) => a.place - b.place).map(({ item }) => item);
}

export function timeOnce(scratch: Scratch, { argv, input, prepare, says }: Contender): [wall: number, cpu: number] {
  prepare?.();
  const payload = input?.();
  const started = performance.now();
  const { stdout, cpuMilliseconds } = scratch.run(argv, payload);
  const elapsed = performance.now() - started;
  if (says && !stdout.includes(says)) throw new Error(`Expected "${says}" from ${argv.join(" ")}, and got: ${stdout}`);
  return [elapsed, cpuMilliseconds];
}

/** Through `time`, because a child that we start ourselves inherits this process's own peak. */
function peakMegabytes(scratch: Scratch, { argv, input, prepare }: Contender): number {
  const time = Bun.which("time");
  if (!time) return Number.NaN;
  prepare?.();
  const mac = process.platform === "darwin";
  const { stderr } = scratch.run([time, ...(mac ? ["-l"] : ["-f", "%M maximum resident"]), ...argv], input?.());
  return (Number(/(\d+) +maximum resident/.exec(stderr)?.[1]) * (mac ? 1 : 1024)) / 1e6;
}

/** Medians of whole processes. They take turns in a fresh order each round, so that a busy machine slows all alike. */
export function measure(
  scratch: Scratch,
  rounds: number,
  contenders: Record<string, Contender>,
): (name: string) => Figures {
  const entries = Object.entries(contenders).map(([name, contender]) => ({
    name,
    contender,
    times: [] as [wall: number, cpu: number][],
  }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const { contender, times } of shuffled(entries)) {
      const elapsed = timeOnce(scratch, contender);
      if (round >= 0) times.push(elapsed);
    }
  }
  const figures = new Map(
    entries.map(({ name, contender, times }) => {
      const megabytes = median([1, 2, 3].map(() => peakMegabytes(scratch, contender)));
      const [milliseconds, cpuMilliseconds] = [
        median(times.map(([wall]) => wall)),
        median(times.map(([, cpu]) => cpu)),
      ];
      return [name, { milliseconds, cpuMilliseconds, megabytes }];
    }),
  );
  return (name) =>
    figures.get(name) ?? { milliseconds: Number.NaN, cpuMilliseconds: Number.NaN, megabytes: Number.NaN };
}

export function printTable(title: string, header: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}
