import { usesRounds } from "../../rounds/activation.ts";
import { isPauseReason } from "../../rounds/ledger/directives.ts";
import { asOneLine, withPause } from "../../rounds/ledger/edits.ts";
import { editLedger } from "../../rounds/ledger/file.ts";
import { UsageError } from "../../system/errors.ts";
import { defineCommand } from "../kit/command.ts";
import { openPrivacy, openProject } from "../kit/inputs.ts";
import { print, talk } from "../kit/output.ts";

export default defineCommand({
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
