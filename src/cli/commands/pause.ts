import { usesRounds } from "../../rounds/activation.ts";
import { isPauseReason } from "../../rounds/ledger/directives.ts";
import { asOneLine, withoutPause, withPause } from "../../rounds/ledger/edits.ts";
import { editLedger, readLedger } from "../../rounds/ledger/file.ts";
import { openCards } from "../../rounds/ledger/ledger.ts";
import { UsageError } from "../../system/errors.ts";
import { counted } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { openPrivacy, openProject } from "../kit/inputs.ts";
import { print, talk } from "../kit/output.ts";

export const pause = defineCommand({
  meta: {
    description: "Suspend the round, to do other work",
    details: "Puts a `PAUSED:` line into the ledger. Every gate of the round rests, except the model ceiling.",
    examples: ['fable pause "hotfix for the billing outage"'],
  },
  args: { reason: { type: "positional", description: "Why, in three characters or more", multiple: true } },
  async run({ args }) {
    const reason = asOneLine(args.reason.join(" "));
    if (!isPauseReason(reason)) throw new UsageError("A pause needs a reason of three characters or more.");
    const { project, config } = await openProject();
    openPrivacy(config).require("The reason", reason);
    const hadRound = usesRounds(project);
    editLedger(project, (source, ledger) => withPause(source, ledger, reason));
    print(`Paused: ${reason}. \`fable resume\` takes the round up again.`);
    if (!hadRound)
      talk.warn(
        "There was no round, so this started one. To undo that, delete .fable/LEDGER.md, and .fable/ if it is then empty.",
      );
    return 0;
  },
});

export const resume = defineCommand({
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
