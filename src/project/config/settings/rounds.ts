import { atLeast, flag, listOf, oneOf, text } from "../../../system/shape.ts";
import { setting } from "../setting.ts";

export const roundsSettings = () => ({
  tier: setting(oneOf("auto", "conservative", "throughput"), "auto", {
    description:
      "`conservative` caps agents that run at once; `throughput` does not. `auto` follows the ledger's `TIER:` line, else picks `throughput` only on a fable model.",
    env: ["FABLE_MODE_PROFILE"],
  }),
  routing: setting(oneOf("auto", "quality", "balanced", "frugal"), "auto", {
    description:
      "How far work may go to cheaper models. `auto` follows the ledger's `ROUTING:` line, else picks `balanced`.",
    env: ["FABLE_ROUTING"],
  }),
  escalation: setting(flag, false, {
    description: "Lets agents use a stronger model than the session's, which lifts the model ceiling.",
    env: ["FABLE_ESCALATION"],
  }),
  modelRanking: setting(listOf(text), ["haiku", "sonnet", "opus", "fable"], {
    description: "Parts of model names, from weakest to strongest, for the model ceiling.",
  }),
  spawnMinChars: setting(atLeast(0), 1500, {
    description: "Length from which an agent's prompt or a workflow's script needs a plan first.",
    env: ["FABLE_SPAWN_MIN_CHARS"],
  }),
  maxAgents: setting(atLeast(1), 5, { description: "Agents that may run at once in the conservative tier." }),
  agentIdleMinutes: setting(atLeast(0), 15, {
    description: "Minutes without a sign of life after which an agent no longer counts as running.",
  }),
});
