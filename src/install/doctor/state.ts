import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { stateDirectory } from "../../project/state/folders.ts";
import { machineJournal } from "../../project/state/journal.ts";
import { incidents } from "../../project/state/streams.ts";
import { DAY, now, roughDuration } from "../../system/clock.ts";
import { errorMessage } from "../../system/errors.ts";
import { statOf } from "../../system/files.ts";
import { isWithin, realPath } from "../../system/paths.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { RECENT_DAYS, type Survey } from "./survey.ts";

/** Throws what a hook would meet. A folder that does not exist yet is judged by the nearest that does. */
function tryWriting(folder: string): void {
  if (statOf(folder) || dirname(folder) === folder) rmSync(makeScratch(folder), { recursive: true, force: true });
  else tryWriting(dirname(folder));
}

export function checkState(): Finding[] {
  let folder: string;
  try {
    folder = stateDirectory();
    tryWriting(join(folder, "sessions"));
  } catch (error) {
    // Claude Code sets this for the commands that it sandboxes. Hooks run outside.
    if (process.env.SANDBOX_RUNTIME) {
      const fix = "Run `fable doctor` in a terminal of your own to check it.";
      return [
        warning("The client's sandbox keeps this command from the state folder. It does not bind the hooks.", fix),
      ];
    }
    const message = `The state folder cannot be written, so the gates have no memory: ${errorMessage(error)}`;
    return [broken(message, "Make it writable, or set FABLE_STATE_DIR to a folder that is.")];
  }
  const isShared = process.platform !== "win32" && ((statOf(folder)?.mode ?? 0) & 0o077) !== 0;
  if (!isShared) return [ok(`${folder} is writable`)];
  return [warning(`Other users can open ${folder}, which holds your prompts.`, "Set its mode to 700.")];
}

export function checkIncidents({ root }: Survey): Finding[] {
  const recent = machineJournal()
    .since(incidents, now() - RECENT_DAYS * DAY)
    .filter((incident) => incident.root === undefined || isWithin(incident.root, realPath(root)));
  const findings = [...Map.groupBy(recent, ({ kind, source }) => `${kind} ${source}`).values()].flatMap((group) =>
    group.slice(-1).map(({ kind, source, message, at }) => {
      const detail = `${counted(group.length, "time")}, last ${roughDuration(now() - at)} ago: ${oneLine(message, 500)}`;
      return kind === "error"
        ? warning(
            `${oneLine(source)} failed and let the action through ${detail}`,
            "Upgrade fable. If it goes on, report this line as a bug.",
          )
        : warning(
            `${oneLine(source)} fell back on a weaker way ${detail}`,
            "Remove the cause that it names. fable works meanwhile.",
          );
    }),
  );
  return findings.length > 0 ? findings : [ok(`none in the last ${RECENT_DAYS} days`)];
}

/** A new folder that is known to take a file. The caller removes it. */
export function makeScratch(parent: string): string {
  const scratch = mkdtempSync(join(parent, ".fable-doctor-"));
  try {
    writeFileSync(join(scratch, "file"), "A full disk still takes an empty file.");
    return scratch;
  } catch (error) {
    rmSync(scratch, { recursive: true, force: true });
    throw error;
  }
}
