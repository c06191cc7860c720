import type { Handlers } from "../project/rule.ts";
import { firedVerdicts } from "../project/state/streams.ts";
import { block, notify } from "../project/verdict.ts";

export default {
  async ConfigChange(event) {
    const path = await event.fileThatStopsHooks();
    if (!path) return undefined;
    return block(
      `${path} was changed to switch all hooks off, and this session does not load that change. The next session will: remove disableAllHooks there if you did not mean it.`,
    );
  },

  /** The client shows nobody why a change was kept out, and no hook will run in the next session to say it. */
  Stop(_event, { journal }) {
    const refusal = journal.last(firedVerdicts, ({ event }) => event === "ConfigChange");
    return refusal && journal.firstTime(refusal.message) ? notify(refusal.message) : undefined;
  },
} satisfies Handlers;
