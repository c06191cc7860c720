import { FableFolder } from "../../memory/fable-folder.ts";
import { Privacy } from "../../memory/privacy.ts";
import { type Config, loadConfig } from "../../project/config/config.ts";
import { findProject, type Project } from "../../project/project.ts";
import { readLedger } from "../../rounds/ledger/file.ts";
import { currentCard } from "../../rounds/ledger/ledger.ts";
import { decodeText } from "../../system/encoding.ts";
import { UsageError } from "../../system/errors.ts";
import { readStandardInput } from "../../system/stdin.ts";
import { talk } from "./output.ts";

/** The project around a folder and its config, with anything wrong in the config said once. */
export async function openProject(folder = process.cwd()): Promise<{ project: Project; config: Config }> {
  const project = findProject(folder);
  const config = await loadConfig(project);
  for (const problem of config.problems) talk.warn(problem);
  return { project, config };
}

/** Runs a reader of `.fable/`, and then says which files had to be passed over. */
export function readMemory<T>(read: (folder: FableFolder) => T): T {
  const folder = new FableFolder(findProject(process.cwd()));
  try {
    return read(folder);
  } finally {
    for (const problem of new Set(folder.problems)) talk.warn(problem);
  }
}

export function openPrivacy(config: Config): Privacy {
  const privacy = new Privacy(config);
  if (privacy.problem) talk.warn(privacy.problem);
  return privacy;
}

/** Piped text, in whichever encoding the shell sent it. `what` names it, for when nothing is piped. */
export function readStdin(what: string): string {
  const text = process.stdin.isTTY ? "" : decodeText(readStandardInput()).text;
  if (!text.trim()) throw new UsageError(`Nothing came on stdin. Pipe ${what} to this command.`);
  return text;
}

/** The card to show beside a heartbeat. `FABLE_CARD_ID` is set when a session starts, so its card may be closed by now. */
export function cardInProgress(project: Project): string | undefined {
  const named = process.env.FABLE_CARD_ID || undefined;
  try {
    const ledger = readLedger(project);
    const isClosed = ledger.cards.some(({ id, state }) => id === named && state !== "open");
    return named && !isClosed ? named : (currentCard(ledger)?.id ?? named);
  } catch {
    // An unreadable ledger must not cost the beat.
    return named;
  }
}
