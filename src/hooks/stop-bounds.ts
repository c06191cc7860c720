import { commandsOf, runsThroughFable } from "../checks/command-line.ts";
import { declaredRuns } from "../checks/declared.ts";
import { backgroundPlans } from "../checks/receipts/background.ts";
import { recogniseCheck } from "../checks/recognise.ts";
import type { BackgroundTask } from "../clients/event.ts";
import type { StopEvent } from "../gate/activity.ts";
import { claimsSuccess } from "../gate/message/read-message.ts";
import type { RuleContext } from "../project/rule.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import type { RuleVerdict } from "../project/verdict.ts";
import { currentTurn } from "../snapshots/turns.ts";
import { flag, object, optional, text } from "../system/shape.ts";

/** In a session's journal: each time that a Stop was sent back. */
const holds = defineStream("holds", object({ agent: optional(text), again: flag }));

/** A dev server or a watcher never ends, so it is no reason to wait. */
async function willReport(task: BackgroundTask, event: StopEvent, context: RuleContext): Promise<boolean> {
  const { project, config, journal } = context;
  const launch = journal.last(backgroundPlans, (entry) => entry.task === task.id)?.plan.drafts;
  // A subagent waits only for a check of its own: the list may hold its siblings, and itself.
  const ownDrafts = launch?.filter(({ draft }) => event.name === "Stop" || draft.agent === event.agentId);
  if (ownDrafts?.some(({ draft }) => draft.kind !== "run")) return true;
  if (event.name === "SubagentStop") return false;
  if (task.type === "subagent" || task.type === "workflow") return true;
  const commands = await commandsOf(task.command ?? "", project.cwd);
  const isCheck = commands.some(
    (command) => runsThroughFable(command) || (recogniseCheck(command)?.kind ?? "run") !== "run",
  );
  return isCheck || (await declaredRuns(commands, config.checks, project.root)).length > 0;
}

/** A turn is sent back a second time only for claiming success again, and only if that can be put on record. */
function holdsAgain(event: StopEvent, journal: Journal): boolean {
  const agent = event.agentId;
  const last = journal.last(holds, (hold) => hold.agent === agent);
  const thisTurn = agent !== undefined || (last?.at ?? 0) >= (currentTurn(journal)?.at ?? 0);
  if (!last || last.again || !thisTurn || !claimsSuccess(event.lastMessage ?? "")) return false;
  return journal.append(holds, { agent, again: true });
}

/** The first paragraph of a block is the fact. What follows is advice to the agent, and of no use to the user. */
function givenUp(verdict: RuleVerdict, event: StopEvent): RuleVerdict {
  const whose = event.name === "Stop" ? "" : ` (subagent ${event.agentType ?? event.agentId})`;
  return { ...verdict, kind: "notify", message: `unverified${whose}: ${verdict.message.split("\n\n")[0]}` };
}

/** Decides whether the blocks that rules raised at a Stop may hold the turn. */
export async function boundStop(
  event: StopEvent,
  verdicts: readonly RuleVerdict[],
  context: RuleContext,
): Promise<RuleVerdict[]> {
  const waiting = await Promise.all(event.backgroundTasks.map((task) => willReport(task, event, context)));
  if (event.isPlanning || waiting.includes(true)) return verdicts.filter(({ kind }) => kind !== "block");
  // Without the flag, only our own record can show that this turn has been sent back already.
  const flagless = event.wasSentBack === undefined;
  const heldBefore = (): boolean =>
    (context.journal.last(holds, ({ agent }) => agent === event.agentId)?.at ?? -1) >=
    (currentTurn(context.journal)?.at ?? 0);
  const isFirst = flagless ? !heldBefore() : !event.wasSentBack;
  const held = isFirst
    ? context.journal.append(holds, { agent: event.agentId, again: false }) || !flagless
    : holdsAgain(event, context.journal);
  return verdicts.map((verdict) => (verdict.kind === "block" && !held ? givenUp(verdict, event) : verdict));
}
