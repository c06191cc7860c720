import { atLeast, flag, listOf, mapOf, text } from "../../../system/shape.ts";
import { setting } from "../setting.ts";

export const gateSettings = () => ({
  strict: setting(flag, process.env.FABLE_UNATTENDED === "1", {
    description:
      "Demand a fresh pass for any changed file, config and comments included. On by default under `fable run`, `relay` and `eval`.",
    env: ["FABLE_STRICT"],
  }),
  require: setting(listOf(text), [], {
    description: "Names from `checks` that must each pass on changed code. With none, any one check will do.",
  }),
  paths: setting(
    mapOf(listOf(text)),
    {},
    {
      description:
        'Names from `checks`, each with globs from the top of the working tree: `{"core": ["packages/core/**"]}`. That check must pass when a matching file has changed, and only then.',
    },
  ),
  ignore: setting(listOf(text), [], {
    description: "Globs for further files that need no check, from the top of the working tree, such as `assets/**`.",
  }),
  timeoutSeconds: setting(atLeast(0), 600, {
    description: "Time that `fable check` gives each command. 0 means no limit.",
  }),
  loopThreshold: setting(atLeast(2), 3, {
    description: "Failures in a row that set off the loop alarm.",
    env: ["FABLE_LOOP_THRESHOLD", "HARDMODE_LOOP_THRESHOLD"],
  }),
});
