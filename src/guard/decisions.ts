import type { Handlers } from "../project/rule.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import { advise, block, notify } from "../project/verdict.ts";
import { HOUR, now } from "../system/clock.ts";
import { digest } from "../system/digest.ts";
import { object, text } from "../system/shape.ts";

/** In a session's journal: each command that was denied and that the user may let through. */
const denials = defineStream("guard-denials", object({ command: text, code: text }));
/** In a session's journal: each code that the user typed. */
export const grants = defineStream("guard-grants", object({ code: text }));

/** After this long the disk has moved on, and the user would be agreeing to something else. */
const LIFETIME_MS = HOUR;

/** The user's say on one command in one folder. */
export class Decision {
  readonly #command: string;
  #code: string | undefined;

  constructor(
    private readonly journal: Journal,
    commandText: string,
    cwd: string,
  ) {
    this.#command = digest(`${cwd}\0${commandText.trim()}`);
    this.#code = journal.since(denials, now() - LIFETIME_MS).findLast(({ command }) => command === this.#command)?.code;
  }

  get wasDenied(): boolean {
    return this.#code !== undefined;
  }

  /** True once for each time that the user typed the command's code. */
  useGrant(): boolean {
    const code = this.#code;
    if (code === undefined || !this.journal.last(grants, (grant) => grant.code === code)) return false;
    this.#code = undefined;
    return this.journal.firstTime(`guard-grant-${code}`);
  }

  /** Returns the code that lets the command through, or nothing if the denial could not be recorded. */
  deny(): string | undefined {
    const code = this.#code ?? digest(crypto.randomUUID()).slice(0, 6);
    return this.journal.append(denials, { command: this.#command, code }) ? code : undefined;
  }
}

/**
 * The codes after `fable allow` in a text, and whether each belongs to a denial that is still open. Only spaces may part
 * the words: a tool's input is searched as JSON, which would hide any other gap.
 */
function codesIn(message: string, journal: Journal): { code: string; isOpen: boolean }[] {
  const typed = [...message.matchAll(/fable +allow +([0-9a-f]{6})\b/gi)].map(([, code = ""]) => code.toLowerCase());
  const open = new Set(journal.since(denials, now() - LIFETIME_MS).map(({ code }) => code));
  for (const { code } of journal.since(grants, now() - 2 * LIFETIME_MS)) open.delete(code);
  return [...new Set(typed)].slice(0, 10).map((code) => ({ code, isOpen: open.has(code) }));
}

function grant(code: string, journal: Journal): boolean {
  return journal.append(grants, { code });
}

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
