import { atLeast, flag } from "../../../system/shape.ts";
import { setting } from "../setting.ts";

export const watchdogSettings = () => ({
  timeoutSeconds: setting(atLeast(0), 300, {
    description: "Seconds without a heartbeat after which unfinished work counts as stalled.",
    env: ["FABLE_WATCHDOG_TIMEOUT"],
  }),
  kill: setting(flag, false, {
    description: "End a stalled process that registered itself for that: terminate, then kill.",
    env: ["FABLE_WATCHDOG_KILL"],
    inProject: "ignored",
  }),
});
