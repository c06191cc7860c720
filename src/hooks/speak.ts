import { renderReply } from "../clients/claude/reply.ts";
import { editedPath, shellCall } from "../clients/claude/tools.ts";
import type { HookEvent } from "../clients/event.ts";
import type { Journal } from "../project/state/journal.ts";
import { firedVerdicts } from "../project/state/streams.ts";
import type { RuleVerdict } from "../project/verdict.ts";
import { redactSecrets } from "../system/secrets.ts";
import { clip, printable } from "../system/wording.ts";
import { mergeVerdicts } from "./merge.ts";

function loggable(text: string, limit: number): string {
  // Redacted before the last cut, which could otherwise leave half a secret that no pattern knows.
  return clip(redactSecrets(printable(clip(text, limit * 4))), limit);
}

/** Logs the verdicts and returns the reply to print. Most calls have none, and never load this. */
export function speak(event: HookEvent, verdicts: readonly RuleVerdict[], journal: Journal): string {
  const about = "toolName" in event ? (shellCall(event)?.text ?? editedPath(event) ?? event.toolName) : undefined;
  const subject = about && loggable(about, 300);
  for (const { rule, kind, message } of verdicts) {
    journal.append(firedVerdicts, {
      event: event.name,
      rule,
      kind,
      message: loggable(message, 600),
      subject,
      agent: event.agentId,
    });
  }
  return renderReply(event.name, mergeVerdicts(verdicts));
}
