import type { Reply } from "../client.ts";
import type { EventName } from "../event.ts";

/** One character more and the model gets a file path and a short preview instead. */
export const REPLY_CAP = 10_000;

/** Context on Stop or SubagentStop would keep the turn going, so those two take none. */
const TAKES_CONTEXT: readonly EventName[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "SubagentStart",
];

/** What to print for the client: one JSON object, plain text for PreCompact, or nothing. */
export function renderReply(event: EventName, { decision, forModel, forUser }: Reply): string {
  if (event === "PreCompact") return forModel ?? "";
  const specific: Record<string, string> = {};
  const reply: Record<string, unknown> = {};
  if (decision && event === "PreToolUse") {
    specific.permissionDecision = decision.kind === "ask" ? "ask" : "deny";
    specific.permissionDecisionReason = decision.reason;
  } else if (decision && event === "Stop" && process.env.CLAUDE_CODE_SESSION_ATTENDED === "1") {
    // In the terminal a block shows as "Stop hook reported a problem", which lingers. Context holds the turn as well.
    specific.additionalContext = decision.reason;
  } else if (decision) {
    reply.decision = "block";
    reply.reason = decision.reason;
  }
  if (forModel && TAKES_CONTEXT.includes(event)) specific.additionalContext = forModel;
  if (Object.keys(specific).length > 0) reply.hookSpecificOutput = { hookEventName: event, ...specific };
  if (forUser) reply.systemMessage = forUser;
  return Object.keys(reply).length > 0 ? JSON.stringify(reply) : "";
}
