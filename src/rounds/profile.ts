import type { Config } from "../project/config/config.ts";
import type { Handlers } from "../project/rule.ts";
import { advise, notify } from "../project/verdict.ts";
import { counted, oneLine } from "../system/wording.ts";
import { usesPdca } from "./activation.ts";
import { ledgerOrFault } from "./ledger/file.ts";
import {
  cappedList,
  cardTitle,
  LEDGER_PATH,
  type Ledger,
  ledgerProblems,
  ledgerState,
  openCards,
} from "./ledger/ledger.ts";
import { type Routing, routingOf, sessionModel, tierOf } from "./policy.ts";

const METHOD = `A card is a small task with a command that proves it. When you work on them:
1. Plan before code: docs/SPEC.md, then \`fable card add TEXT --accept CMD\`.
2. One small card at a time. \`fable card done N\` runs its acceptance and records the evidence.
3. Have a fresh agent try to refute critical work.
4. Run the real product at each milestone.
5. Keep state in .fable/PROGRESS.md, not in this context.
6. Start long jobs with \`fable watchdog run -- CMD\`.`;

const ROUTES: Readonly<Record<Routing, string>> = {
  quality: "never use a cheaper model",
  balanced: "a specified card may go to the next cheaper model; design, debugging and verification never do",
  frugal: "every build goes to the next cheaper model; design, debugging and verification never do",
};

const CARD_LIST_ROOM = 560;

function policyLines(ledger: Ledger, config: Config, model: string | undefined): string[] {
  const routing = routingOf(ledger, config);
  return [
    tierOf(ledger, config, model) === "conservative"
      ? `Tier conservative: at most ${config.rounds.maxAgents} agents at once.`
      : "Tier throughput: launch independent cards together and keep working.",
    `Routing ${routing}: ${ROUTES[routing]}.`,
    config.rounds.escalation
      ? "Escalation is on: a card that fails twice may go to a stronger model."
      : "Do not wait for a stronger model: decompose a hard step into checkable ones, carry on, and state the risk that remains.",
  ];
}

function cardLines(ledger: Ledger): string[] {
  const open = openCards(ledger);
  let room = CARD_LIST_ROOM;
  const fitting = open.slice(0, 12).filter((card) => {
    room -= cardTitle(card).length + 3;
    return room >= 0;
  });
  const list = cappedList(open, (card) => cardTitle(card), fitting.length);
  return [
    open.length > 0 ? `${counted(open.length, "open card")} (\`fable card list\`):\n${list}` : "",
    ...ledgerProblems(ledger),
  ];
}

function profile(ledger: Ledger, config: Config, model: string | undefined, pdca: boolean): string {
  const state = ledgerState(ledger);
  if (state === "paused")
    return `The round is paused (${oneLine(ledger.paused ?? "", 80)}). \`fable resume\` takes it up again.`;
  if (state === "idle") return "The ledger is idle: every card is closed. `fable card add` starts a new round.";
  return [
    state === "starting"
      ? `This project works in rounds, and ${LEDGER_PATH} has no cards yet.`
      : `A round is live in ${LEDGER_PATH}.`,
    METHOD,
    ...policyLines(ledger, config, model),
    ledger.mode === "light" ? "Mode light: open cards do not hold the turn, but a tick still needs evidence." : "",
    pdca ? "PDCA: fill in .fable/GOAL_TREE.md first; close with `fable regression collect`, then `check`." : "",
    ...cardLines(ledger),
  ]
    .filter(Boolean)
    .join("\n");
}

export default {
  async SessionStart(event, { project, config, journal }) {
    const ledger = ledgerOrFault(project);
    if (typeof ledger === "string") return notify(ledger);
    return advise(profile(ledger, config, await sessionModel(event, journal), usesPdca(project)));
  },
} satisfies Handlers;
