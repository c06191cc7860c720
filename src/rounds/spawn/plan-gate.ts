import type { Spawn } from "../../clients/action.ts";
import type { RuleContext } from "../../project/rule.ts";
import { block, type Verdict } from "../../project/verdict.ts";
import { usesPdca, usesRounds } from "../activation.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { cappedList, LEDGER_PATH } from "../ledger/wording.ts";
import { roundClosure } from "../pdca/closed-rounds.ts";
import { goalTreeFindings } from "../pdca/goal-tree.ts";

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
export function planGate(spawn: Spawn, ledger: Ledger, { project, config }: RuleContext): Verdict[] {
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
