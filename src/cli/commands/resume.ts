import { withoutPause } from "../../rounds/ledger/edits.ts";
import { editLedger, readLedger } from "../../rounds/ledger/file.ts";
import { openCards } from "../../rounds/ledger/ledger.ts";
import { counted } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { print } from "../kit/output.ts";

export default defineCommand({
  meta: {
    description: "Take a paused round up again",
    examples: ["fable resume"],
  },

  async run() {
    const { project } = await openProject();
    if (readLedger(project).paused === undefined) print("The round is not paused.");
    else print(`Resumed, with ${counted(openCards(editLedger(project, withoutPause)).length, "open card")}.`);
    return 0;
  },
});
