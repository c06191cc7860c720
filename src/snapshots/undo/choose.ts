import { Failure, UsageError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { oneLine } from "../../system/wording.ts";
import type { UndoPlan, UndoPlanner } from "./plan.ts";
import { keptSnapshots } from "./records.ts";
import { stagingFolder, UNDO_CAUSE } from "./restore.ts";

export function planById(planner: UndoPlanner, root: string, id: string): UndoPlan {
  const [kept, other] = [...keptSnapshots(root)].filter(
    (candidate) => id !== "" && candidate.id.startsWith(id.toLowerCase()),
  );
  if (!kept)
    throw new Failure(
      `There is no snapshot "${oneLine(id)}" for ${root}. \`fable undo --list\` shows those that there are. Paths go after \`--\`.`,
    );
  if (other) throw new UsageError(`"${id}" fits both ${kept.id} and ${other.id}. Give more of it.`);
  return planner.plan(kept);
}

function hasWork({ incomplete, restore, unrestorable }: UndoPlan): boolean {
  return incomplete || restore.length + unrestorable.length > 0;
}

/** The newest snapshot with something to bring back. One that only lacks files created since has nothing. */
export function newestPlan(planner: UndoPlanner, root: string): UndoPlan | undefined {
  for (const kept of keptSnapshots(root)) {
    const plan = planner.plan(kept);
    const wasKilled = isFolder(stagingFolder(kept));
    if (hasWork(plan) && !wasKilled) return plan;
    if (!wasKilled && (plan.created.length === 0 || !kept.cause.startsWith(UNDO_CAUSE))) continue;
    // A second undo takes back the first or finishes it, and never goes further into the past.
    const begun = keptSnapshots(root).find(({ id }) => kept.cause.endsWith(id));
    const rest = begun && planner.plan(begun);
    return rest && hasWork(rest) ? rest : plan;
  }
  return undefined;
}
