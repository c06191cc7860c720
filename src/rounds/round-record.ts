import type { Handlers } from "../project/rule.ts";
import { hasLedger } from "./activation.ts";
import { recordTouch, watchFromHere } from "./close/ledger-record.ts";
import { rememberModel } from "./policy.ts";

function isOrderForCards(prompt: string): boolean {
  return !prompt.includes("?") && /\b(?:ledger|(?:the|open|all) cards|(?:open|next) card|card \d)\b/i.test(prompt);
}

// This runs in every project, because a round can begin in the middle of any session.
export default {
  SessionStart({ model, source }, context) {
    rememberModel(context.journal, model);
    if (source !== "compact") watchFromHere(context);
    return undefined;
  },
  UserPromptSubmit({ sender, prompt }, context) {
    if (sender !== "user") return undefined;
    watchFromHere(context);
    if (isOrderForCards(prompt) && hasLedger(context.project)) recordTouch(context, undefined);
    return undefined;
  },
  PostModelSwitch({ toModel }, { journal }) {
    rememberModel(journal, toModel);
    return undefined;
  },
} satisfies Handlers;
