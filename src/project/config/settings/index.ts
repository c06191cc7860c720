import { atLeast, listOf, mapOf, oneOf, text } from "../../../system/shape.ts";
import { setting } from "../setting.ts";
import { gateSettings } from "./gate.ts";
import { guardSettings } from "./guard.ts";
import { memorySettings } from "./memory.ts";
import { roundsSettings } from "./rounds.ts";
import { snapshotSettings } from "./snapshots.ts";
import { watchdogSettings } from "./watchdog.ts";

/** Every config key, laid out as in the file. Sections are built on demand, since an ordinary hook reads only one. */
export const SETTINGS = {
  checks: setting(mapOf(text), {}, { description: "The project's checks, as name to command." }),
  rules: setting(
    mapOf(oneOf("block", "warn", "off")),
    {},
    {
      description: "Rule id to `block`, `warn` or `off`. A project can set guard rules only to `block`.",
    },
  ),
  get gate() {
    return gateSettings();
  },
  get guard() {
    return guardSettings();
  },
  get memory() {
    return memorySettings();
  },
  get rounds() {
    return roundsSettings();
  },
  get snapshots() {
    return snapshotSettings();
  },
  state: {
    keepDays: setting(atLeast(1), 30, {
      description: "Days to keep the journal of an idle session.",
      inProject: "ignored",
    }),
  },
  trustedProjects: setting(listOf(text), [], {
    description: "Folders whose config may switch on `memory.commit` and loosen what you have set to `block`.",
    inProject: "ignored",
  }),
  get watchdog() {
    return watchdogSettings();
  },
};
