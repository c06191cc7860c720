import { oneLine } from "../../system/wording.ts";
import type { Ending } from "../outcome.ts";
import type { Receipt } from "./receipt.ts";

const REPORT = /^fable check \[(passed|failed|empty|unknown)\] (.+)\r?\n {2}(.*)/gm;

/** What fable prints after running a command. A hook reads it back where a sandbox kept fable from writing state. */
export function renderReport(line: string, receipt: Receipt): string {
  return `fable check [${receipt.outcome}] ${oneLine(line, 4000)}\n  ${receipt.line}\n`;
}

export function readReports(output: string): { line: string; ending: Ending }[] {
  return [...output.matchAll(REPORT)].map(([, outcome, line = "", told = ""]) => ({
    line,
    ending: {
      ending: outcome === "unknown" ? "interrupted" : "exited",
      exitCode: outcome === "passed" ? 0 : 1,
      output: told.replace(" … ", "\n"),
    },
  }));
}
