import type { Handlers } from "../../project/rule.ts";
import { usesRounds } from "../activation.ts";
import { ledgerOrFault } from "../ledger/file.ts";
import { ledgerState } from "../ledger/ledger.ts";
import { chosenTier, tierOf } from "../policy.ts";
import { sessionModel } from "../session-model.ts";
import { agentCap } from "./agent-cap.ts";
import { modelCeiling } from "./model-ceiling.ts";
import { planGate } from "./plan-gate.ts";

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
    const refused = verdicts.some(({ part = "" }) => (config.rules[part] ?? "block") === "block");
    const tier = ledgerState(ledger) === "idle" ? chosenTier(ledger, config) : tierOf(ledger, config, model);
    if (refused || !inRounds || spawn.kind === "workflow" || tier !== "conservative") return verdicts;
    return verdicts.concat((await agentCap(event, context)) ?? []);
  },
} satisfies Handlers;
