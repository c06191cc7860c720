// What the rules said, and what came of it, worked out from the journals afterwards so that no hook pays for it.

import { lineKey } from "../checks/quick.ts";
import { commandLines } from "../checks/receipts/commands.ts";
import { receiptJournal, receipts, wasTried, workTree } from "../checks/receipts/receipt.ts";
import { grants } from "../guard/decisions.ts";
import { findProject, type Project } from "../project/project.ts";
import type { Entry } from "../project/state/journal.ts";
import { type Session, sessionsSince } from "../project/state/sessions.ts";
import { firedVerdicts, hookCalls } from "../project/state/streams.ts";
import { switches, switchJournal } from "../project/state/switches.ts";
import { edits } from "../snapshots/edits.ts";
import { turnStates, turns } from "../snapshots/turns.ts";
import { isWithin, realPath } from "../system/paths.ts";
import type { Infer } from "../system/shape.ts";
import { wasUndoneTo } from "../undo/restore.ts";
import { RULES } from "./registry.ts";

export const OUTCOMES = {
  fixed: "The agent put it right.",
  admitted: "The agent said that its work is unverified.",
  avoided: "The command or edit never ran.",
  restored: "`fable undo` brought the work back.",
  overridden: "You let it through.",
  ignored: "The turn ended with the fault still there.",
  repeated: "The same rule had to speak again.",
  open: "Nothing has followed yet.",
} as const;

export type Outcome = keyof typeof OUTCOMES;

type Said = Entry<Infer<typeof firedVerdicts.shape>>;

export interface Fired extends Said {
  readonly session: string;
  readonly root: string;
  /** Undefined for what interrupted nobody. */
  readonly outcome: Outcome | undefined;
}

/** `later` is what the same rule went on to say to the same agent. */
function afterRefusal(said: Said, later: readonly Said[], { journal, root }: Session): Outcome {
  const { at, subject = "", key = lineKey(subject) } = said;
  const ran =
    journal.since(commandLines, at).find((line) => line.key === key) ??
    journal.since(edits, at).find(({ path }) => path === realPath(subject));
  const isBeforeRun = (entry: { at: number }): boolean => entry.at < (ran?.at ?? Infinity);
  if (later.some((next) => next.subject === said.subject && isBeforeRun(next))) return "repeated";
  if (!ran) return journal.since(hookCalls, at).length > 0 ? "avoided" : "open";
  const consents = [
    ...journal.since(grants, at),
    ...switchJournal(findProject(root))
      .since(switches, at)
      .filter(({ off }) => off),
  ];
  return said.kind === "ask" || consents.some(isBeforeRun) ? "overridden" : "fixed";
}

function afterHold({ at, agent, rule }: Said, later: readonly Said[], { id, journal, root }: Session): Outcome {
  const ended = journal.since(turnStates, at).find(({ state }) => state === "ended")?.at;
  const nextTurn = agent ? undefined : journal.since(turns, at).find(({ continues }) => !continues)?.at;
  const isInTurn = (entry: { at: number }): boolean => entry.at < (nextTurn ?? Infinity);
  const again = later.find(isInTurn);
  if (again) return again.kind === "block" ? "repeated" : "ignored";
  if (ended === undefined && nextTurn === undefined) return "open";
  // Only the done gate lets a turn end on words.
  const gate = RULES.find((each) => each.id === "done-gate");
  if (![gate, ...(gate?.parts ?? [])].some((each) => each?.id === rule)) return "fixed";
  const lastCheck = receiptJournal(findProject(root))
    .since(receipts, at)
    .findLast((receipt) => receipt.session === id && receipt.kind !== "other" && isInTurn(receipt));
  return lastCheck && wasTried(lastCheck) ? "fixed" : "admitted";
}

function wasRestored({ at, message }: Said, { root }: Session): boolean {
  const id = /fable undo (\w+)/.exec(message)?.[1];
  return id !== undefined && wasUndoneTo(workTree(findProject(root)), id, at);
}

function outcomeOf(said: Said, all: readonly Said[], session: Session): Outcome | undefined {
  if (said.rule === "lost-work") return wasRestored(said, session) ? "restored" : undefined;
  if (said.kind !== "block" && said.kind !== "ask") return undefined;
  const later = all.filter(({ at, rule, agent }) => at > said.at && rule === said.rule && agent === said.agent);
  if (said.event === "Stop" || said.event === "SubagentStop") return afterHold(said, later, session);
  if (said.event !== "PreToolUse") return "avoided";
  // Of other tools than the shell and the editors, nothing records whether the call was made after all.
  return said.subject === "agent" || said.subject === "other" ? undefined : afterRefusal(said, later, session);
}

/** What the rules have said since a time, oldest first, in one project or in all. The doctrine is no verdict on anything. */
export function firedSince(time: number, project: Project | undefined): Fired[] {
  // Outside git a session's root is the folder that was opened, which may lie above the one that we are in.
  const belongs = (root: string): boolean =>
    !project || isWithin(root, workTree(project)) || (!project.gitRoot && isWithin(project.cwd, root));
  return sessionsSince(time)
    .filter(({ root }) => belongs(root))
    .flatMap((session) =>
      session.journal.since(firedVerdicts, time).map((said, _, all) => ({
        ...said,
        session: session.id,
        root: session.root,
        outcome: outcomeOf(said, all, session),
      })),
    )
    .filter(({ rule }) => rule !== "plugin-doctrine")
    .sort((a, b) => a.at - b.at);
}
