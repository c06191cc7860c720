import { atLeast, mapOf, oneOf, text } from "../../system/shape.ts";
import { setting } from "../setting.ts";
import { gateSettings } from "./gate.ts";
import { guardSettings } from "./guard.ts";
import { memorySettings } from "./memory.ts";
import { roundsSettings } from "./rounds.ts";
import { snapshotSettings } from "./snapshots.ts";
import { watchdogSettings } from "./watchdog.ts";

/** Every config key, laid out as in the file: a setting, or a section of settings. */
export const SETTINGS = {
  checks: setting(mapOf(text), {}, { description: "The project's checks, as name to command." }),
  rules: setting(
    mapOf(oneOf("block", "warn", "off")),
    {},
    {
      description: "Rule id to `block`, `warn` or `off`. A project can set guard rules only to `block`.",
    },
  ),
  gate: gateSettings,
  guard: guardSettings,
  memory: memorySettings,
  rounds: roundsSettings,
  snapshots: snapshotSettings,
  state: {
    keepDays: setting(atLeast(1), 30, {
      description: "Days to keep the journal of an idle session.",
      inProject: "ignored",
    }),
  },
  watchdog: watchdogSettings,
};
