import type { Handlers } from "../project/rule.ts";
import { advise, block, notify } from "../project/verdict.ts";
import { codesIn, grant } from "./decisions.ts";

/** The client wraps whatever it relays in a tag. */
const FROM_THE_CLIENT = /^\s*<|<task-notification>/;
/** A denial that the user pastes back, to ask about it, is not consent. */
const QUOTED_DENIAL = /by\s+typing\s+`?fable\s+allow\s+\w+/gi;

export default {
  UserPromptSubmit({ prompt, agentId }, { journal }) {
    // The agent chooses what its background tasks and subagents report, and those reports arrive as prompts.
    if (agentId !== undefined || FROM_THE_CLIENT.test(prompt)) return undefined;
    return codesIn(prompt.replace(QUOTED_DENIAL, "…"), journal).flatMap(({ code, isOpen }) =>
      isOpen && grant(code, journal)
        ? [
            notify(`Code ${code} lets its command through once.`),
            advise(`The user allowed the command with code ${code}. Send it again unchanged.`),
          ]
        : [
            notify(
              `No command is waiting for code ${code}. A code works once, for an hour, in the session that showed it.`,
            ),
          ],
    );
  },

  /** A scheduled prompt, a message or a nested client would bring the code back as if the user had typed it. */
  PreToolUse({ action }, { journal }) {
    const isRelayed = "text" in action && codesIn(action.text, journal).some(({ isOpen }) => isOpen);
    return isRelayed
      ? block("Only the user can give that code, by typing it as a prompt. Tell them what would be lost, and wait.")
      : undefined;
  },
} satisfies Handlers;
