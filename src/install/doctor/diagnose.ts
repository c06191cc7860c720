import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { type Finding, warning } from "../../clients/setup.ts";
import { errorMessage } from "../../system/errors.ts";
import { type Activity, checkEvents, checkPayloads, readActivity } from "./activity.ts";
import { checkClient } from "./client.ts";
import { checkConfig } from "./config.ts";
import { checkHooks } from "./hooks.ts";
import { checkPrograms } from "./programs.ts";
import { checkPrompts } from "./prompts.ts";
import { checkOlderKits, checkSettings } from "./settings.ts";
import { checkIncidents, checkState } from "./state.ts";
import { type Survey, takeSurvey } from "./survey.ts";

type Check = (survey: Survey, activity: Activity) => Finding[] | Promise<Finding[]>;

/** In the order of the report. The names are part of `--json`. */
const CHECKS: Readonly<Record<string, Check>> = {
  client: checkClient,
  settings: checkSettings,
  hooks: checkHooks,
  program: checkPrograms,
  prompts: checkPrompts,
  kits: checkOlderKits,
  config: checkConfig,
  state: checkState,
  errors: checkIncidents,
  payloads: checkPayloads,
  events: checkEvents,
};

export interface Diagnosis {
  readonly findings: readonly (Finding & { readonly check: string })[];
  readonly lastFired: Activity["lastFired"];
}

export async function diagnose(root: string): Promise<Diagnosis> {
  const survey = takeSurvey(root, DEFAULT_CLIENT);
  const activity = readActivity(survey);
  const contained = async (check: Check): Promise<Finding[]> => {
    try {
      return await check(survey, activity);
    } catch (error) {
      return [
        warning(
          `This could not be checked: ${errorMessage(error)}`,
          "Remove that cause, and run `fable doctor` again.",
        ),
      ];
    }
  };
  const results = Object.entries(CHECKS).map(async ([name, check]) =>
    (await contained(check)).map((finding) => ({ check: name, ...finding })),
  );
  return { findings: (await Promise.all(results)).flat(), lastFired: activity.lastFired };
}
