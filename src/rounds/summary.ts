import type { Config } from "../project/config/config.ts";
import type { Project } from "../project/project.ts";
import { takeSnapshot } from "../snapshots/snapshot.ts";
import { counted, oneLine } from "../system/wording.ts";
import { usesPdca, usesRounds } from "./activation.ts";
import { ledgerOrFault } from "./ledger/file.ts";
import { cardTitle, currentCard, type Ledger, type LedgerState, ledgerProblems, ledgerState } from "./ledger/ledger.ts";
import { parseLedger } from "./ledger/parse.ts";
import { roundClosure } from "./pdca/closed-rounds.ts";
import { goalTreeFindings } from "./pdca/goal-tree.ts";
import { passMarkerFault } from "./pdca/pass-marker.ts";
import { chosenTier, type Routing, routingOf } from "./policy.ts";

/** The `round` of `fable status --json`. */
interface RoundSummary {
  readonly state: LedgerState | "unreadable";
  readonly paused: string | null;
  readonly open: number;
  readonly done: number;
  readonly deferred: number;
  readonly current: { readonly id: string; readonly text: string } | null;
  /** `auto` depends on the session's model. */
  readonly tier: NonNullable<Ledger["tier"]> | "auto";
  readonly routing: Routing;
  readonly mode: Ledger["mode"];
  readonly pdca: { readonly planned: boolean; readonly checked: boolean } | null;
  readonly problems: readonly string[];
}

function pdcaSummary(project: Project, config: Config, ledger: Ledger): RoundSummary["pdca"] {
  const code = { root: project.root, config, snapshot: () => takeSnapshot(project.gitRoot, config) };
  return {
    planned: goalTreeFindings(project).length === 0,
    checked: roundClosure(project, ledger) !== undefined || passMarkerFault(project, code) === undefined,
  };
}

/** Undefined in a project that does not work in rounds. */
export function roundSummary(project: Project, config: Config): RoundSummary | undefined {
  if (!usesRounds(project) && !usesPdca(project)) return undefined;
  const read = ledgerOrFault(project);
  const ledger = typeof read === "string" ? parseLedger("") : read;
  const byState = Object.groupBy(ledger.cards, ({ state }) => state);
  const current = currentCard(ledger);
  return {
    state: typeof read === "string" ? "unreadable" : ledgerState(ledger),
    paused: ledger.paused ?? null,
    open: byState.open?.length ?? 0,
    done: byState.done?.length ?? 0,
    deferred: byState.deferred?.length ?? 0,
    current: current ? { id: current.id, text: current.text } : null,
    tier: chosenTier(ledger, config) ?? "auto",
    routing: routingOf(ledger, config),
    mode: ledger.mode,
    pdca: usesPdca(project) ? pdcaSummary(project, config, ledger) : null,
    problems: typeof read === "string" ? [read] : ledgerProblems(ledger),
  };
}

/** The first line is the headline. */
export function describeRound(round: RoundSummary): string[] {
  const { state, paused, open, done, deferred, current, tier, routing, mode, pdca, problems } = round;
  const counts =
    state === "starting" ? "no cards yet" : `${counted(open, "open card")}, ${done} done, ${deferred} deferred`;
  return [
    `${state}${paused ? ` (${oneLine(paused, 80)})` : ""}: ${counts}`,
    ...(current ? [`Current card: ${cardTitle(current)}`] : []),
    ...(state === "active" ? [`Tier ${tier}, routing ${routing}, mode ${mode}`] : []),
    ...(pdca
      ? [
          `PDCA: goal tree ${pdca.planned ? "filled in" : "not filled in"}, regression check ${pdca.checked ? "passed" : "missing or stale"}`,
        ]
      : []),
    ...problems,
  ];
}
