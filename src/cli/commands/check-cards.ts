import type { CheckRequest } from "../../checks/receipts/run-check.ts";
import { type CardCheck, checkCards } from "../../rounds/acceptance.ts";
import { hasLedger } from "../../rounds/activation.ts";
import { LEDGER_PATH } from "../../rounds/ledger/ledger.ts";
import { Failure } from "../../system/errors.ts";
import { oneLine } from "../../system/wording.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

function tableRow({ card, run }: CardCheck): string[] {
  const outcome = run && (run.receipt.outcome === "passed" ? paint.good : paint.bad)(run.receipt.outcome);
  return [
    card.id,
    outcome ?? paint.dim("skipped"),
    oneLine(card.text, 60),
    oneLine(card.acceptance ?? "no command", 80),
  ];
}

/** `fable check --cards`. A line that cannot be read fails it, as that line may be a card whose command would. */
export async function runCardChecks(
  request: Pick<CheckRequest, "project" | "config" | "timeoutSeconds">,
  json: boolean,
): Promise<number> {
  if (!hasLedger(request.project))
    throw new Failure(`There is no ${LEDGER_PATH} here, so there are no cards to check.`);
  const { checks, unreadable } = await checkCards({ ...request, show: json ? "report" : "live" });
  const passed = unreadable.length === 0 && checks.every(({ run }) => !run || run.receipt.outcome === "passed");
  const cards = checks.map(({ card: { id, text, acceptance = null }, run }) => {
    return { id, text, acceptance, outcome: run?.receipt.outcome ?? "skipped" };
  });
  if (json) printJson({ passed, cards });
  else if (checks.length > 0) print(columns(checks.map(tableRow)));
  else talk.info("No card is ticked yet, so there is nothing to run.");
  for (const { line, message } of unreadable) talk.error(`${LEDGER_PATH}:${line}: ${message}`);
  return passed ? 0 : 1;
}
