import type { Handlers } from "../project/rule.ts";
import { watchFromHere } from "./close/ledger-record.ts";
import { rememberModel } from "./policy.ts";

// This runs in every project, because a round can begin in the middle of any session.
export default {
  SessionStart({ model, source }, context) {
    rememberModel(context.journal, model);
    if (source !== "compact") watchFromHere(context);
    return undefined;
  },
  UserPromptSubmit({ sender }, context) {
    if (sender === "user") watchFromHere(context);
    return undefined;
  },
  PostModelSwitch({ toModel }, { journal }) {
    rememberModel(journal, toModel);
    return undefined;
  },
} satisfies Handlers;
