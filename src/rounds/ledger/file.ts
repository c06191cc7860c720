import { editFableFile } from "../../project/fable-edits.ts";
import { readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { errorCode, errorMessage, Failure } from "../../system/errors.ts";
import { LEDGER_FILE } from "../activation.ts";
import type { Ledger } from "./ledger.ts";
import { parseLedger } from "./parse.ts";

/** A project without the file has a ledger without cards. Throws for a file that must not or cannot be read. */
export function readLedger(project: Project): Ledger {
  return parseLedger(readFableFile(project, LEDGER_FILE)?.text ?? "");
}

/** For callers that have other work to do when the file cannot be read: gives the reason in place of the ledger. */
export function ledgerOrFault(project: Project): Ledger | string {
  try {
    return readLedger(project);
  } catch (error) {
    if (!(error instanceof Failure) && !errorCode(error)) throw error;
    return `The ledger cannot be read, so its gates are off. ${errorMessage(error)}`;
  }
}

/** Changes the text under a lock, and returns the ledger as it then reads. A missing file starts from `fresh`. */
export function editLedger(project: Project, change: (source: string, ledger: Ledger) => string, fresh = ""): Ledger {
  let result = fresh;
  editFableFile(project, LEDGER_FILE, (source = fresh) => {
    result = change(source, parseLedger(source));
    return result;
  });
  return parseLedger(result);
}
