import type { HookEvent } from "../../clients/event.ts";
import type { RuleContext } from "../../project/rule.ts";
import { block, type Verdict } from "../../project/verdict.ts";
import { MINUTE } from "../../system/clock.ts";
import { counted } from "../../system/wording.ts";
import { slotEvents, slotsAhead } from "./agent-slots.ts";

export async function agentCap(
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
