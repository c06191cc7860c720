import type { ModelRequest, Spawn } from "../../clients/action.ts";
import type { Config } from "../../project/config/config.ts";
import { block, type Verdict } from "../../project/verdict.ts";
import { oneLine } from "../../system/wording.ts";

/** The highest place in the ranking that the name contains, or -1 for an unknown name. */
function rankOf(model: string, ranking: readonly string[]): number {
  return ranking.findLastIndex((part) => part !== "" && model.toLowerCase().includes(part.toLowerCase()));
}

function askedBy({ by, path }: ModelRequest): string {
  if (by === "parameter") return "This call asks for";
  return by === "agent file" ? `The agent file ${path} pins` : `The workflow script${path ? ` ${path}` : ""} asks for`;
}

export function modelCeiling(
  { models }: Spawn,
  sessionModel: string | undefined,
  { rounds }: Config,
): Verdict | undefined {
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
