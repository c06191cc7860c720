export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** File times come from a clock that lags by up to one tick of the system's timer. */
export const CLOCK_TICK_MS = 16;

/** Epoch milliseconds with a fraction, so that two records of one process keep their order. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

/** `2026-03-01 14:05`, in local time. */
export function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16).replace("T", " ");
}

/** `2026-03-01`, in local time. */
export function localDate(at: number): string {
  return localTime(at).slice(0, 10);
}

/** `40s`, `12m`, `3h` or `2d`. */
export function roughDuration(milliseconds: number): string {
  if (milliseconds < 2 * MINUTE) return `${Math.max(0, Math.round(milliseconds / SECOND))}s`;
  if (milliseconds < 2 * HOUR) return `${Math.round(milliseconds / MINUTE)}m`;
  if (milliseconds < 2 * DAY) return `${Math.round(milliseconds / HOUR)}h`;
  return `${Math.round(milliseconds / DAY)}d`;
}
