import type { CheckState } from "../checks/receipts/states.ts";
import { counted } from "../system/wording.ts";

export function describeState({ state, changed, receipt }: CheckState): string {
  if (state === "fresh") return "passed on the code as it stands";
  if (state === "stale") return `passed, but is stale: ${counted(changed.length, "file")} changed since`;
  return receipt?.outcome === "empty" ? "ran no test" : state;
}
