// The client loads changed settings at once, so a script, a stash or a checkout could switch fable off in mid-session.
import type { HookEvent } from "../clients/event.ts";
import { settingsPaths } from "../clients/files.ts";
import { textOrNothing } from "../clients/settings-file.ts";
import { runsFable } from "../clients/settings-hooks.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { defineStream, machineJournal } from "../project/state/journal.ts";
import { firedVerdicts, uninstalls } from "../project/state/streams.ts";
import { block, notify } from "../project/verdict.ts";
import { object, optional, text } from "../system/shape.ts";

/** In a session's journal: a settings file that ran fable at its start. There is none if a flag of the client's did. */
const wiring = defineStream("guard-wiring", object({ path: optional(text) }));

const SWITCHED_OFF = "was changed to switch all hooks off";

function isWired(path: string): boolean {
  return runsFable(textOrNothing(path), path);
}

function fileThatRunsFable({ client }: HookEvent, { project }: RuleContext): string | undefined {
  return settingsPaths([project.root], [client]).find(isWired);
}

function fileThatLostHooks(event: HookEvent, context: RuleContext): string | undefined {
  const atStart = context.journal.last(wiring);
  if (!atStart?.path || machineJournal().since(uninstalls, atStart.at).length > 0) return undefined;
  return isWired(atStart.path) || fileThatRunsFable(event, context) ? undefined : atStart.path;
}

export default {
  SessionStart(event, context) {
    context.journal.append(wiring, { path: fileThatRunsFable(event, context) });
    return undefined;
  },

  async ConfigChange(event, context) {
    const switched = await event.fileThatStopsHooks();
    const path = switched ?? fileThatLostHooks(event, context);
    if (!path) return undefined;
    const [change, remedy] = switched
      ? [SWITCHED_OFF, "remove disableAllHooks there"]
      : ["has lost fable's hooks", "put them back or run `fable install`"];
    return block(
      `${path} ${change}, and this session does not load that change. The next session will: ${remedy} if you did not mean it.`,
    );
  },

  /** The client shows nobody why a change was kept out, and no hook will run in the next session to say it. */
  Stop(event, context) {
    const { message } = context.journal.last(firedVerdicts, ({ event }) => event === "ConfigChange") ?? {};
    // A stash may have been popped since.
    const stands = message && (message.includes(SWITCHED_OFF) || fileThatLostHooks(event, context));
    return stands && context.journal.firstTime(message) ? notify(message) : undefined;
  },
} satisfies Handlers;
