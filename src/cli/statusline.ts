// The client runs this several times a second, so like a hook it starts no git and loads nothing of the command line's.

import { commandLines } from "../checks/receipts/commands.ts";
import {
  receiptJournal,
  receipts,
  type StoredReceipt,
  showsFault,
  wasTried,
  workTree,
} from "../checks/receipts/receipt.ts";
import { readStatusPayload } from "../clients/index.ts";
import { findProject, type Project } from "../project/project.ts";
import { type Journal, sessionJournal } from "../project/state/journal.ts";
import { EVERY_RULE, switchedOff } from "../project/state/switches.ts";
import { edits } from "../snapshots/edits.ts";
import { fs, statOf } from "../system/files.ts";
import { inside, isWithin, portableRelative } from "../system/paths.ts";
import { readStandardInputText } from "../system/stdin.ts";
import { counted } from "../system/wording.ts";

const MOST_READ = 200;

/** Of the code that the session has lately written, what changed after a check, by whatever means. */
async function codeChanged(project: Project, journal: Journal, check: StoredReceipt | undefined): Promise<number> {
  const root = workTree(project);
  const written = new Set([
    ...journal
      .newestFirst(edits)
      .take(MOST_READ)
      .map(({ path }) => path),
    ...journal
      .newestFirst(commandLines)
      .take(MOST_READ)
      .flatMap(({ wrote }) => wrote),
  ]);
  const paths = [...written].filter((path) => {
    const stats = isWithin(path, root) ? statOf(path) : undefined;
    return stats?.isFile() && stats.mtimeMs > (check ? (check.began ?? check.at) : 0);
  });
  if (paths.length === 0) return 0;
  const { needsCheck } = await import("../snapshots/code.ts");
  const config = await (await import("../project/config/config.ts")).openConfig(project);
  return paths.filter((path) => needsCheck(portableRelative(root, path), config)).length;
}

/** Each declared check and each kind of check counts by its latest result. */
function describeChecks(newestFirst: readonly StoredReceipt[], unchecked: number): string | undefined {
  const results = newestFirst.filter((receipt) => receipt.outcome === "passed" || showsFault(receipt));
  const latest = [...Map.groupBy(results, ({ kind }) => kind).values()].map(([receipt]) => receipt);
  if (latest.length === 0) return undefined;
  if (latest.some((receipt) => receipt?.outcome === "failed")) return "checks failing";
  return unchecked > 0 ? "checks stale" : "checks passing";
}

async function openCardCount(project: Project): Promise<number> {
  if (!project.fableDirectory || !statOf(inside(project.fableDirectory, "LEDGER.md"))) return 0;
  const ledger = (await import("../rounds/ledger/file.ts")).ledgerOrFault(project);
  return typeof ledger === "string" ? 0 : ledger.cards.filter(({ state }) => state === "open").length;
}

async function statusLine(sessionId: string, cwd: string): Promise<string> {
  const project = findProject(cwd);
  const off = switchedOff(project);
  if (off.has(EVERY_RULE)) return "fable: off";
  const checks = receiptJournal(project)
    .recentWith(receipts, sessionId)
    .filter(({ session, kind, name }) => session === sessionId && (name !== undefined || kind !== "other"))
    .reverse();
  const lastRun = checks.find((receipt) => wasTried(receipt) || showsFault(receipt));
  const unchecked = await codeChanged(project, sessionJournal(sessionId), lastRun);
  const cards = await openCardCount(project);
  const parts = [
    describeChecks(checks, unchecked),
    unchecked > 0 && counted(unchecked, "unchecked file"),
    cards > 0 && counted(cards, "open card"),
    off.size > 0 && `${counted(off.size, "rule")} off`,
  ];
  return `fable: ${parts.filter(Boolean).join(" · ") || "on"}`;
}

export async function printStatusLine(): Promise<void> {
  const { sessionId, cwd } = readStatusPayload(readStandardInputText());
  fs.writeSync(1, `${await statusLine(sessionId, cwd)}\n`);
}
