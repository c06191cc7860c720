import { hasLedger } from "../../rounds/activation.ts";
import { cannotFail } from "../../rounds/ledger/acceptance-command.ts";
import { asOneLine, asPlainText, nextCardId, withCardAdded, withCardClosed } from "../../rounds/ledger/edits.ts";
import { hasSubstance } from "../../rounds/ledger/fields.ts";
import { editLedger, readLedger } from "../../rounds/ledger/file.ts";
import { type Card, findCard, isUnexplained, LEDGER_PATH, type Ledger, openCards } from "../../rounds/ledger/ledger.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { defineCommand, defineGroup, JSON_FLAG } from "../kit/command.ts";
import { openPrivacy, openProject } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const CARD_ID = {
  type: "positional",
  description: "The card's id: the label typed at its start, else its position",
} as const;

function warnOfUnreadable({ unreadable }: Ledger): void {
  for (const { line, message } of unreadable) talk.warn(`${LEDGER_PATH}:${line}: ${message}`);
}

/** Why a card can close only on what someone saw. */
function lackOfProof(acceptance: string | undefined): string | undefined {
  if (!acceptance) return "has no acceptance command in backticks";
  return cannotFail(acceptance) ? "has an acceptance command that cannot fail" : undefined;
}

function reportClosed(id: string, how: string, ledger: Ledger): number {
  const open = openCards(ledger).length;
  print(
    `Card ${id} is ${how}. ${open > 0 ? `${counted(open, "card is", "cards are")} still open.` : "No card is open."}`,
  );
  warnOfUnreadable(ledger);
  return 0;
}

const add = defineCommand({
  meta: {
    description: "Add an open card to the ledger",
    examples: ['fable card add "Export invoices as CSV" --accept "npm test -- csv"'],
  },
  args: {
    text: { type: "positional", description: "What is to be done" },
    accept: { type: "string", valueHint: "CMD", description: "A command that fails until the card is done" },
  },
  async run({ args }) {
    const text = asOneLine(args.text);
    const acceptance = args.accept?.trim();
    if (!text) throw new UsageError("TEXT is empty.");
    if (acceptance === "" || /^<[^<>]*>$/.test(acceptance ?? "")) throw new UsageError("--accept needs a command.");
    if (acceptance && acceptance !== asOneLine(acceptance)) {
      throw new UsageError("--accept must be one line of plain text. Join commands with &&, or put them in a script.");
    }
    const { project, config } = await openProject();
    openPrivacy(config).require("The card", `${text} ${acceptance ?? ""}`);
    const ledger = editLedger(
      project,
      (source, before) => withCardAdded(source, nextCardId(before), text, acceptance),
      "# Ledger\n",
    );
    print(`Added card ${ledger.cards.at(-1)?.id}: ${oneLine(text)}`);
    const lack = lackOfProof(acceptance);
    if (lack) talk.warn(`It ${lack}, so closing it will take --evidence.`);
    warnOfUnreadable(ledger);
    return 0;
  },
});

const done = defineCommand({
  meta: {
    description: "Run a card's acceptance command, and tick the card if it passes",
    details:
      "The command, its result and the snapshot become the card's evidence. Exits 1, with the ledger unchanged, if it does not pass.",
    examples: ["fable card done 3", 'fable card done 4 --evidence "the page shows the new logo, see shots/home.png"'],
  },
  args: {
    n: CARD_ID,
    evidence: {
      type: "string",
      valueHint: "TEXT",
      description: "What you saw, for a card without a command. It never replaces one",
    },
  },
  async run({ args }) {
    const { project, config } = await openProject();
    const card = findCard(readLedger(project), args.n);
    const note = args.evidence && asOneLine(args.evidence);
    openPrivacy(config).require("The evidence", note ?? "");
    const lack = lackOfProof(card.acceptance);
    if (lack && !hasSubstance("evidence", note ?? "")) {
      throw new UsageError(
        `Card ${card.id} ${lack}, so it needs --evidence TEXT: what you saw, in six characters or more.`,
      );
    }
    const { closeCard } = await import("../../rounds/acceptance.ts");
    await closeCard(card, note, { project, config, show: "live" });
    return reportClosed(card.id, "done", readLedger(project));
  },
});

const defer = defineCommand({
  meta: {
    description: "Put a card off, with a reason",
    examples: ['fable card defer 2 "waiting for the tax rules"'],
  },
  args: {
    n: CARD_ID,
    reason: { type: "positional", description: "Why it cannot be done in this round", multiple: true },
  },
  async run({ args }) {
    const reason = asOneLine(args.reason.join(" "));
    if (!hasSubstance("deferred", reason)) throw new UsageError("A deferral needs a reason of two characters or more.");
    const { project, config } = await openProject();
    openPrivacy(config).require("The reason", reason);
    if (!hasLedger(project)) throw new Failure(`There is no ${LEDGER_PATH} here. \`fable card add\` starts one.`);
    const ledger = editLedger(project, (source, before) =>
      withCardClosed(source, findCard(before, args.n), "deferred", asPlainText(reason)),
    );
    return reportClosed(oneLine(args.n), "deferred", ledger);
  },
});

function listRow(card: Card): string[] {
  const colour = isUnexplained(card) ? paint.bad : card.state === "done" ? paint.good : paint.warn;
  const detail = {
    open: card.acceptance ?? "",
    done: card.evidence ?? "no evidence",
    deferred: card.reason ?? "no reason",
  }[card.state];
  return [card.id, colour(card.state), oneLine(card.text, 60), paint.dim(oneLine(detail, 80))];
}

const list = defineCommand({
  meta: {
    description: "Show the ledger's cards",
    details: "A line that looks like a card but cannot be read is named on stderr.",
    examples: ["fable card list", "fable card list --json"],
  },
  args: { json: JSON_FLAG },
  async run({ args }) {
    const ledger = readLedger((await openProject()).project);
    if (args.json) {
      const cards = ledger.cards.map(({ id, text, state, acceptance = null, evidence = null }) => ({
        id,
        text,
        state,
        acceptance,
        evidence,
      }));
      printJson({ paused: ledger.paused !== undefined, cards });
    } else {
      if (ledger.paused !== undefined) print(`Paused: ${oneLine(ledger.paused)}`);
      if (ledger.cards.length > 0) print(columns(ledger.cards.map(listRow)));
      else talk.info("There are no cards. `fable card add` writes one.");
    }
    warnOfUnreadable(ledger);
    return 0;
  },
});

export default defineGroup("Keep the ledger of a round", { add, done, defer, list });
