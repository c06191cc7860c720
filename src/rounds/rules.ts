import { subjectsOf } from "../clients/action.ts";
import type { Rule } from "../project/rule.ts";
import { hasLedger, usesPdca, usesRounds } from "./activation.ts";
import { mayConcernLedger } from "./quick.ts";

export const roundsRules: readonly Rule[] = [
  {
    id: "round-record",
    summary: "Records the session's model and the ledger at the start of each turn, for the gates of a round.",
    onlyRecords: true,
    on: { SessionStart: true, UserPromptSubmit: true, PostModelSwitch: true },
    when: ({ agentId }) => agentId === undefined,
    load: () => import("./round-record.ts"),
  },
  {
    id: "card-record",
    summary: "Records which session writes to the ledger, for the close guard.",
    onlyRecords: true,
    on: { PostToolUse: ["shell", "edit"], PostToolUseFailure: ["shell"] },
    when: (event, { project }) =>
      "action" in event && subjectsOf(event.action).some(mayConcernLedger) && hasLedger(project),
    load: () => import("./close/card-record.ts"),
  },
  {
    id: "agent-record",
    summary: "Records which agents are running, for the cap of the conservative tier.",
    onlyRecords: true,
    on: {
      SessionStart: true,
      UserPromptSubmit: true,
      PostToolUse: ["agent"],
      PostToolUseFailure: ["agent"],
      SubagentStart: true,
      SubagentStop: true,
      Stop: true,
    },
    when: (_, { project }) => usesRounds(project),
    load: () => import("./spawn/agent-record.ts"),
  },
  {
    id: "shell-variables",
    summary: "Gives the agent's shells `FABLE_SESSION_ID` and `FABLE_CARD_ID` in a project with `.fable/`.",
    onlyRecords: true,
    on: { SessionStart: true },
    when: ({ agentId }, { project }) => agentId === undefined && project.fableDirectory !== undefined,
    load: () => import("./shell-variables.ts"),
  },
  {
    id: "round-profile",
    summary:
      "Tells a new session the steps, tier, routing and open cards of a live round; one line when idle or paused.",
    on: { SessionStart: true },
    when: ({ agentId }, { project }) => agentId === undefined && usesRounds(project),
    load: () => import("./profile.ts"),
  },
  {
    id: "spawn-gate",
    summary: "Checks each Agent, Task and Workflow call in a project that works in rounds.",
    on: { PreToolUse: ["agent"] },
    parts: [
      { id: "model-ceiling", summary: "Refuses an agent on a stronger model than the session's, even while paused." },
      { id: "plan-gate", summary: "Refuses a detailed call until the ledger has cards." },
      { id: "pdca-plan", summary: "Under PDCA, refuses a detailed call until `GOAL_TREE.md` is filled in." },
      { id: "agent-cap", summary: "In the conservative tier, refuses a sixth agent while five are running." },
    ],
    when: (_, { project }) => usesRounds(project) || usesPdca(project),
    load: () => import("./spawn/spawn-gate.ts"),
  },
  {
    id: "close-guard",
    summary: "Holds the end of a turn until the ledger's cards are properly closed.",
    // Also where there is no ledger: it may have been deleted during the turn.
    on: { Stop: true },
    parts: [
      { id: "open-cards", summary: "Holds the turn while a card is open." },
      { id: "card-evidence", summary: "Holds the turn for a tick without evidence, or a deferral without a reason." },
      {
        id: "card-receipt",
        summary: "Holds the turn for a card ticked in this session whose acceptance command has not passed.",
      },
      { id: "ledger-syntax", summary: "Holds the turn for a line that looks like a card but cannot be read." },
      {
        id: "ledger-changes",
        summary: "Tells the user of deleted open cards, changed acceptance commands, new deferrals and a pause.",
      },
    ],
    load: () => import("./close/close-guard.ts"),
  },
  {
    id: "pdca-check",
    summary: "Under PDCA, holds the close of a round until the regression check has passed on the code as it stands.",
    on: { Stop: true },
    when: (_, { project }) => usesPdca(project),
    load: () => import("./pdca/check-gate.ts"),
  },
];
