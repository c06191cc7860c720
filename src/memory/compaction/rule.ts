import type { Handlers } from "../../project/rule.ts";
import { beginnings } from "../../project/state/streams.ts";
import { advise } from "../../project/verdict.ts";
import { keepRequest, typedRequests } from "./requests.ts";

const SUMMARY_INSTRUCTIONS =
  "In the summary, keep: the goal and every constraint, in the words they were given; each decision with its reason; " +
  "the gotchas, and the approaches that failed; what was verified and how, apart from what is assumed; and the next step.";

export default {
  UserPromptSubmit({ prompt, sender, agentId }, { journal }) {
    const isRequest = !agentId && /\S/.test(prompt) && sender === "user";
    if (isRequest) journal.append(typedRequests, keepRequest(journal, prompt));
    return undefined;
  },

  async PreCompact(event, { journal }) {
    if (!event.agentId) await (await import("./history.ts")).gatherRequests(journal, event);
    return advise(SUMMARY_INSTRUCTIONS);
  },

  async SessionStart(event, context) {
    const { source, agentId } = event;
    // A subagent has a brief of its own, and the user's request would send it after the whole task.
    if (agentId) return undefined;
    if (source === "startup" || source === "clear") context.journal.append(beginnings, { source });
    if (source !== "compact") return undefined;
    const message = await (await import("./restore.ts")).restoreMessage(event, context);
    return message ? advise(message) : undefined;
  },
} satisfies Handlers;
