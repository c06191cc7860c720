import type { Project } from "../../project/project.ts";
import { commandsOf, doesWork } from "../command-line.ts";
import { commandKey, lineKey } from "../keys.ts";
import { commandEndings } from "./commands.ts";
import { receiptJournal, receipts } from "./receipt.ts";

/** Whether a command line last passed, at or after a time: run by fable, or by an agent's shell, also amid others. */
export async function hasPassedSince(project: Project, line: string, since: number): Promise<boolean> {
  const journal = receiptJournal(project);
  const judged = journal
    .since(receipts, since)
    .filter(({ outcome }) => outcome !== "unknown")
    .map(({ at, key, outcome }) => ({ at, keys: [key], passed: outcome === "passed" }));
  const endings = [...journal.since(commandEndings, since), ...judged].sort((a, b) => a.at - b.at);
  const latest = (keys: readonly string[]): boolean =>
    endings.findLast((ending) => ending.keys.some((key) => keys.includes(key)))?.passed === true;
  const whole = lineKey(line);
  const parts = (await commandsOf(line, project.root))
    .filter((command) => command.decidesStatus && doesWork(command))
    .map(commandKey);
  return parts.length === 0 ? latest([whole]) : parts.every((part) => latest([whole, part]));
}
