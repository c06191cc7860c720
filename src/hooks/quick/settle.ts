import { isFormatter, mayHideCheck, mayPublish, mayTryCode, readsCi } from "../../checks/quick.ts";
import { recordCommand } from "../../checks/receipts/commands.ts";
import { type ShellAction, type ShellCall, subjectsOf } from "../../clients/action.ts";
import type { HookEvent } from "../../clients/event.ts";
import { recordToolCall } from "../../gate/mcp-tools.ts";
import {
  instructionsIn,
  isReadOnlyAgent,
  mayBeSettings,
  mayCarryAllowCode,
  ownScriptRunBy,
} from "../../guard/quick.ts";
import { mayNameMemory } from "../../memory/quick.ts";
import type { Place } from "../../project/rule.ts";
import { mayConcernLedger } from "../../rounds/quick.ts";
import { type PlainCall, plainCalls } from "../../shell/plain/calls.ts";
import { stemOf } from "../../shell/program-names.ts";
import { copyAside } from "../../snapshots/edit-copies.ts";
import { recordEdit } from "../../snapshots/edits.ts";
import { rootsToKeep } from "../../snapshots/entered.ts";
import { realPath } from "../../system/paths.ts";
import { hasHeartbeats } from "../../watchdog/folders.ts";
import { classOf, isKnownToReceipts } from "./classify.ts";
import { type ConfigSummary, variablesSetReadOnlyAgents } from "./config-summary.ts";

type Recorder = (place: Place) => void;

function mayBeReadOnlyAgent({ agentType }: HookEvent, summary: ConfigSummary): boolean {
  if (!agentType) return false;
  return isReadOnlyAgent(agentType, []) || summary.hasReadOnlyAgents || variablesSetReadOnlyAgents();
}

function mayBeGuardedFile(path: string): boolean {
  return mayBeSettings(path) || mayNameMemory(path);
}

function runsAnyOf(stems: readonly string[], calls: readonly PlainCall[]): boolean {
  const isNamed = (program: string): boolean => stems.includes(stemOf(program));
  return calls.some(({ program, wrappers }) => isNamed(program) || wrappers.some(isNamed));
}

function isHarmless({ text, dialect }: ShellCall, place: Place, { denied }: ConfigSummary): boolean {
  const calls = plainCalls(text, dialect);
  if (!calls || runsAnyOf(denied, calls)) return false;
  // A deny rule may name a cmdlet that the line calls by an alias, or the `cat` that quotes a commit message.
  if (dialect === "powershell" ? denied.length > 0 : denied.includes("cat") && text.includes("$(cat")) return false;
  const classes = calls.map((call) => classOf(call, dialect));
  if (classes.includes(undefined)) return false;
  if (calls.some(({ program, args }) => ownScriptRunBy(program, args, place.journal))) return false;
  return classes.every((each) => each === "readOnly") || rootsToKeep(text, place).length === 0;
}

function needsNoRuleBefore(event: HookEvent<"PreToolUse">, place: Place, summary: ConfigSummary): boolean {
  if (mayBeReadOnlyAgent(event, summary)) return false;
  const { action } = event;
  if (action.kind === "other") return instructionsIn(action).length === 0;
  if (action.kind === "shell")
    return !mayCarryAllowCode(event) && !mayPublish(action.text) && isHarmless(action, place, summary);
  return (
    action.kind === "edit" &&
    !action.files.some(({ path }) => mayBeGuardedFile(path) || mayBeGuardedFile(realPath(path)))
  );
}

/** How to record a line with no check in it and no named write. */
function lineRecorder(
  line: ShellAction,
  event: HookEvent<"PostToolUse">,
  summary: ConfigSummary,
): Recorder | undefined {
  const calls = plainCalls(line.text, line.dialect);
  if (!calls || runsAnyOf(summary.declared, calls) || mayConcernLedger(line.text)) return undefined;
  let opaque = false;
  let tries = false;
  for (const call of calls) {
    const quickClass = classOf(call, line.dialect);
    if (quickClass !== "readOnly" && quickClass !== "mayWrite") return undefined;
    if (readsCi(call) || (quickClass === "mayWrite" && isFormatter(call))) return undefined;
    opaque ||= quickClass === "mayWrite";
    tries ||= quickClass === "mayWrite" && mayTryCode(call);
  }
  const { result } = line;
  if (!result || calls.some((call) => mayHideCheck(call, result))) return undefined;
  if (result.changedFiles.length > 0 || hasHeartbeats(event.sessionId)) return undefined;
  const exited = result.ending === "exited";
  const facts = { wrote: [], opaque, tries: (tries && exited) || undefined, mayTry: (tries && !exited) || undefined };
  return (place) => recordCommand(event, calls, facts, place);
}

/** A guess, by which the snapshot for a receipt gets a head start. */
export function isLikelyCheck(event: HookEvent): boolean {
  if (!("action" in event) || event.action.kind !== "shell" || !event.action.result) return false;
  const { text, dialect } = event.action;
  const isCheck = (call: PlainCall): boolean =>
    classOf(call, dialect) === "needsRules" && isKnownToReceipts(call.program) && mayTryCode(call);
  return plainCalls(text, dialect)?.some(isCheck) === true;
}

function recorderAfter(event: HookEvent<"PostToolUse">, summary: ConfigSummary): Recorder | undefined {
  const { action } = event;
  if (action.kind === "shell") return lineRecorder(action, event, summary);
  if (action.kind === "other") return (place) => recordToolCall(event, place);
  const isOrdinaryEdit = action.kind === "edit" && !action.files.some(({ path }) => mayConcernLedger(path));
  return isOrdinaryEdit ? (place) => recordEdit(event, place) : undefined;
}

/**
 * The quick path: settles an ordinary command or edit without loading a rule, the config or a parser. It never has
 * anything to say, so when in doubt it returns false and leaves the call to the rules. Under two registrations it
 * records a call twice, so no reader may count its records.
 */
export function settleQuickly(event: HookEvent, place: Place, summary: ConfigSummary): boolean {
  if (event.name === "PreToolUse") {
    if (!needsNoRuleBefore(event, place, summary)) return false;
  } else if (event.name === "PostToolUse") {
    const record = recorderAfter(event, summary);
    if (!record) return false;
    record(place);
  } else return false;
  if (event.action.kind === "edit" && !summary.copiesNoEdits)
    copyAside(subjectsOf(event.action), event.name === "PreToolUse" ? "before" : "after", place.project);
  return true;
}
