import type { ModelRequest, Spawn } from "../../clients/action.ts";
import type { HookEvent } from "../../clients/event.ts";
import type { Config } from "../../project/config/config.ts";
import { type Handlers, levelOf, type RuleContext } from "../../project/rule.ts";
import { block, type Verdict } from "../../project/verdict.ts";
import { MINUTE } from "../../system/clock.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { usesPdca, usesRounds } from "../activation.ts";
import { ledgerOrFault } from "../ledger/file.ts";
import { cappedList, LEDGER_PATH, type Ledger, ledgerState } from "../ledger/ledger.ts";
import { roundClosure } from "../pdca/closed-rounds.ts";
import { goalTreeFindings } from "../pdca/goal-tree.ts";
import { chosenTier, sessionModel, tierOf } from "../policy.ts";
import { slotEvents, slotsAhead } from "./agent-slots.ts";

/** The highest place in the ranking that the name contains, or -1 for an unknown name. */
function rankOf(model: string, ranking: readonly string[]): number {
  return ranking.findLastIndex((part) => part !== "" && model.toLowerCase().includes(part.toLowerCase()));
}

function askedBy({ by, path }: ModelRequest): string {
  if (by === "parameter") return "This call asks for";
  return by === "agent file" ? `The agent file ${path} pins` : `The workflow script${path ? ` ${path}` : ""} asks for`;
}

function modelCeiling({ models }: Spawn, sessionModel: string | undefined, { rounds }: Config): Verdict | undefined {
  const ceiling = rankOf(sessionModel ?? "", rounds.modelRanking);
  if (rounds.escalation || ceiling < 0) return undefined;
  const above = models.find(({ model }) => rankOf(model, rounds.modelRanking) > ceiling);
  if (!above) return undefined;
  const allowed = `model "${rounds.modelRanking[ceiling]}"`;
  const wayOut = above.by === "agent file" ? `Pass ${allowed} in the call` : `Use ${allowed}, or name no model`;
  return block(
    `${askedBy(above)} ${oneLine(above.model, 60)}, above this session's ${oneLine(sessionModel ?? "", 60)}. ${wayOut}. ` +
      "If the step is too hard, split it into pieces that can be checked. The user lifts the ceiling with FABLE_ESCALATION=on.",
    "model-ceiling",
  );
}

function wantsCards({ briefLength }: Spawn, { unreadable }: Ledger): Verdict {
  const hint =
    unreadable.length > 0 ? `\n${cappedList(unreadable, ({ line, message }) => `line ${line}: ${message}`)}` : "";
  return block(
    `This hands out ${briefLength} characters of instructions, and ${LEDGER_PATH} has no cards. ` +
      `Plan first: \`fable card add "TEXT" --accept "COMMAND"\` for each piece of the work, then repeat the call.${hint}`,
    "plan-gate",
  );
}

/** For a round that is not paused. */
function planGate(spawn: Spawn, ledger: Ledger, { project, config }: RuleContext): Verdict[] {
  if (spawn.kind === "fork" || spawn.briefLength < config.rounds.spawnMinChars || ledger.mode === "light") return [];
  const verdicts = usesRounds(project) && ledger.cards.length === 0 ? [wantsCards(spawn, ledger)] : [];
  const gaps = usesPdca(project) && !roundClosure(project, ledger) ? goalTreeFindings(project) : [];
  if (gaps.length === 0) return verdicts;
  const list = cappedList(gaps, ({ message }) => message);
  return [
    ...verdicts,
    block(`Fill in .fable/GOAL_TREE.md before you hand out work, then repeat the call:\n${list}`, "pdca-plan"),
  ];
}

async function agentCap(
  event: HookEvent<"PreToolUse">,
  { config, journal }: RuleContext,
): Promise<Verdict | undefined> {
  const session = await event.client.session();
  const { maxAgents, agentIdleMinutes } = config.rounds;
  const { transcriptPath, toolUseId: call = crypto.randomUUID() } = event;
  const isAlive = (agent: string, since: number): boolean => {
    const written = transcriptPath ? session.lastAgentActivity(transcriptPath, agent) : undefined;
    return Date.now() - Math.max(since, written ?? 0) < agentIdleMinutes * MINUTE;
  };
  const running = slotsAhead(journal, call, isAlive);
  if (running < maxAgents) return undefined;
  journal.append(slotEvents, { kind: "refused", call });
  return block(
    `${counted(running, "agent is", "agents are")} already running, and the conservative tier allows ${maxAgents} at once. ` +
      "Repeat the call when one has finished, or do this piece yourself.",
    "agent-cap",
  );
}

export default {
  async PreToolUse(event, context) {
    if (event.action.kind !== "agent") return undefined;
    const { project, config, journal } = context;
    const spawn = await event.action.spawn(project);
    const model = await sessionModel(event, journal);
    const inRounds = usesRounds(project);
    const verdicts = [(inRounds && modelCeiling(spawn, model, config)) || []].flat();
    const ledger = ledgerOrFault(project);
    if (typeof ledger === "string" || ledger.paused !== undefined) return verdicts;
    // In plan mode the agent cannot write the cards that the gate would ask for.
    if (!event.isPlanning) verdicts.push(...planGate(spawn, ledger, context));

    // A call that is refused anyway must not take a slot.
    const refused = verdicts.some(({ part }) => levelOf({ id: "spawn-gate" }, part, config) === "block");
    const tier = ledgerState(ledger) === "idle" ? chosenTier(ledger, config) : tierOf(ledger, config, model);
    if (refused || !inRounds || spawn.kind === "workflow" || tier !== "conservative") return verdicts;
    return verdicts.concat((await agentCap(event, context)) ?? []);
  },
} satisfies Handlers;
