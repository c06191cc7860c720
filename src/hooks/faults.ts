/** A fault of ours lets the action through, and `fable doctor` shows it. */
export async function recordFault(source: string, error: unknown): Promise<void> {
  (await import("../project/state/incidents.ts")).recordError(source, error);
}
