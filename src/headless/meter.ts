import { SECOND } from "../system/clock.ts";
import { stopSignals } from "../system/signals.ts";

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

/** `4:05` or `1:04:05`. */
export function stopwatch(seconds: number): string {
  const whole = Math.round(seconds);
  const two = (part: number): string => String(part).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(whole % 60)}`;
}

/** One command's time, money and progress lines, and whether the user has asked it to stop. */
export class Meter {
  spentUsd = 0;
  readonly #started = performance.now();
  readonly #stop = new AbortController();

  /** From here on a signal no longer ends the process, so that the caller can clean up first. */
  constructor(
    private readonly write: (line: string) => void,
    readonly capUsd = Number.POSITIVE_INFINITY,
  ) {
    for (const signal of stopSignals()) process.on(signal, () => this.#stop.abort());
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get seconds(): number {
    return (performance.now() - this.#started) / SECOND;
  }

  get remainingUsd(): number {
    return this.capUsd - this.spentUsd;
  }

  /** For a stored summary. */
  get totals(): { costUsd: number; seconds: number } {
    return { costUsd: Number(this.spentUsd.toFixed(6)), seconds: Number(this.seconds.toFixed(1)) };
  }

  get capMessage(): string {
    return `The cost cap of ${dollars(this.capUsd)} is reached (${dollars(this.spentUsd)} spent).`;
  }

  say(stage: string, message: string): void {
    this.write(`[${stopwatch(this.seconds)} ${dollars(this.spentUsd)}] ${stage}: ${message}`);
  }
}
