import { holdsAny } from "../system/characters.ts";

/** Whether a command line or a path may change the ledger. The quick path asks too, so it uses no regular expression. */
export function mayConcernLedger(subject: string): boolean {
  const text = subject.toLowerCase();
  return (
    text.includes("ledger.md") ||
    text
      .split("fable")
      .slice(1)
      .some((rest) => holdsAny(rest.slice(0, 24), " card", " pause", " resume"))
  );
}
