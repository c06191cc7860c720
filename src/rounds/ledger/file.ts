import { readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { LEDGER_FILE } from "../activation.ts";
import type { Ledger } from "./ledger.ts";
import { parseLedger } from "./parse.ts";

/** A project without the file has a ledger without cards. Throws for a file that must not or cannot be read. */
export function readLedger(project: Project): Ledger {
  return parseLedger(readFableFile(project, LEDGER_FILE)?.text ?? "");
}
