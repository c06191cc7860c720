import type { RuleContext } from "../project/rule.ts";
import type { Command } from "../shell/command.ts";
import { mayLoseWork, type Step } from "./effect.ts";
import type { Examination } from "./examine.ts";
import { removalsOfOwnMaking } from "./made-here.ts";
import { levelOfObjection, type Objection } from "./objection.ts";
import { outrightObjections } from "./outright.ts";
import { deniedByUser, isAllowedByUser } from "./user-rules.ts";

/** The third step: all that speaks against the commands, less what the user's config lets through. */
export async function withObjections(steps: readonly Step[], context: RuleContext): Promise<Examination> {
  const { config } = context;
  const needsWeighing = steps.some(({ effects }) => effects.some(mayLoseWork));
  const weighing = needsWeighing ? await (await import("./losses/weigh.ts")).weigh(steps, context) : undefined;
  const ownRemovals = removalsOfOwnMaking(steps);
  const distinct = new Map<string, Objection>();
  for (const [index, { command, effects }] of steps.entries()) {
    const found = (weighing?.objections[index] ?? []).map((objection) => withMissedFolder(objection, command));
    for (const effect of effects) {
      if (effect.kind === "harm" && ownRemovals.has(command)) continue;
      found.push(...(await outrightObjections(effect, command, context)));
    }
    const standing = isAllowedByUser(command, config)
      ? found.filter(({ rule }) => rule === "guard-catastrophe")
      : found;
    for (const objection of [...standing, ...deniedByUser(command, config)]) {
      if (levelOfObjection(objection, config) === "off") continue;
      const lost = new Set([...(distinct.get(objection.what)?.lost ?? []), ...(objection.lost ?? [])]);
      distinct.set(objection.what, { ...objection, lost: [...lost] });
    }
  }
  return { steps, objections: [...distinct.values()], touched: weighing?.touched ?? [] };
}

function withMissedFolder(objection: Objection, { missedFolder }: Command): Objection {
  if (missedFolder === undefined) return objection;
  const cause = `${missedFolder} does not exist, so the cd fails and the rest runs where it was: join them with &&.`;
  return { ...objection, instead: `${cause} ${objection.instead}` };
}
