import { workTree } from "../checks/receipts/receipt.ts";
import type { Project } from "../project/project.ts";
import type { Entry } from "../project/state/journal.ts";
import { sessionsSince } from "../project/state/sessions.ts";
import { firedVerdicts } from "../project/state/streams.ts";
import type { Verdict } from "../project/verdict.ts";
import { isWithin } from "../system/paths.ts";
import type { Infer } from "../system/shape.ts";

export type Fired = Entry<Infer<typeof firedVerdicts.shape>> & { readonly session: string; readonly root: string };

type Totals = Record<Verdict["kind"] | "total", number>;

/** What the rules have said since a time, oldest first, in one project or in all. */
export function firedSince(time: number, project: Project | undefined): Fired[] {
  // Outside git a session's root is the folder that was opened, which may lie above the one that we are in.
  const belongs = (root: string): boolean =>
    !project || isWithin(root, workTree(project)) || (!project.gitRoot && isWithin(project.cwd, root));
  return sessionsSince(time)
    .filter(({ root }) => belongs(root))
    .flatMap(({ id, root, journal }) =>
      journal.since(firedVerdicts, time).map((fired) => ({ ...fired, session: id, root })),
    )
    .sort((a, b) => a.at - b.at);
}

/** The busiest rule first. */
export function totalsByRule(fired: readonly Fired[]): Record<string, Totals> {
  const totals = new Map<string, Totals>();
  for (const { rule, kind } of fired) {
    const counts = totals.get(rule) ?? { total: 0, block: 0, ask: 0, advise: 0, notify: 0 };
    counts.total++;
    counts[kind]++;
    totals.set(rule, counts);
  }
  return Object.fromEntries([...totals].sort(([, a], [, b]) => b.total - a.total));
}
