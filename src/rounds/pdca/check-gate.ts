import type { HookEvent } from "../../clients/event.ts";
import { readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { projectJournal } from "../../project/state/journal.ts";
import { block, notify, type Verdict } from "../../project/verdict.ts";
import { currentSnapshot } from "../../snapshots/snapshot.ts";
import { currentTurn } from "../../snapshots/turns.ts";
import { listed } from "../../system/wording.ts";
import { isUnattended } from "../activation.ts";
import { isAnotherSessionsRound } from "../close/ledger-record.ts";
import { ledgerOrFault } from "../ledger/file.ts";
import { type Ledger, openCards } from "../ledger/ledger.ts";
import { BASELINE_FILE } from "./baseline.ts";
import { acceptedRegressions, recordClosure, roundClosure } from "./closed-rounds.ts";
import { passMarkerFault } from "./pass-marker.ts";

async function hasMetrics(project: Project): Promise<boolean> {
  const { parseBaseline } = await import("./baseline.ts");
  const { metrics, problems } = parseBaseline(readFableFile(project, BASELINE_FILE)?.text ?? "");
  return metrics.length + problems.length > 0;
}

async function missingCheck({ sessionId }: HookEvent, ledger: Ledger, context: RuleContext): Promise<Verdict[]> {
  const { project, config, journal } = context;
  const mayStayOpen = ledger.mode === "light" || isUnattended();
  if (ledger.paused !== undefined || (mayStayOpen && openCards(ledger).length > 0)) return [];
  // Work after the turn that closed the round belongs to no round.
  const closure = roundClosure(project, ledger);
  if (closure && (closure.session !== sessionId || closure.at < (currentTurn(journal)?.at ?? 0))) return [];
  const fault = passMarkerFault(project, { root: project.root, config, snapshot: () => currentSnapshot(context) });
  if (!fault) recordClosure(project, ledger, sessionId);
  if (!fault || isAnotherSessionsRound(sessionId, context)) return [];
  const ready = await hasMetrics(project);
  if (!ready && ledger.cards.length === 0) return [];
  const next = `${ready ? "Run" : `Give .fable/${BASELINE_FILE} a metric. Then run`} \`fable regression collect\` and \`fable regression check\``;
  return [block(`The round cannot close: ${fault}. ${next}, and fix what has regressed.`)];
}

function acceptedThisTurn({ project, journal }: RuleContext): Verdict[] {
  const turn = currentTurn(journal);
  const updates = turn ? projectJournal(project.root).since(acceptedRegressions, turn.at) : [];
  const names = updates
    .filter(({ at }) => journal.firstTime(`accepted regression ${at}`))
    .flatMap(({ metrics }) => metrics);
  return names.length > 0 ? [notify(`The baseline was updated to accept a regression of ${listed(names)}.`)] : [];
}

export default {
  async Stop(event, context) {
    const ledger = ledgerOrFault(context.project);
    if (typeof ledger === "string") return undefined;
    return [...(await missingCheck(event, ledger, context)), ...acceptedThisTurn(context)];
  },
} satisfies Handlers;
