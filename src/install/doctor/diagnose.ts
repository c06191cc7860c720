import { CLIENTS, DEFAULT_CLIENT } from "../../clients/index.ts";
import { type Finding, warning } from "../../clients/setup.ts";
import { errorMessage } from "../../system/errors.ts";
import { type Activity, checkEvents, checkPayloads, readActivity } from "./activity.ts";
import { checkClient } from "./client.ts";
import { checkConfig, checkOlderKits, checkSettings } from "./config.ts";
import { checkHooks, checkTrust } from "./hooks.ts";
import { checkPrograms } from "./programs.ts";
import { checkPrompts } from "./prompts.ts";
import { checkIncidents, checkState } from "./state.ts";
import { type Survey, takeSurvey } from "./survey.ts";

type Check = (survey: Survey, activity: Activity) => Finding[] | Promise<Finding[]>;

/** In the order of the report. The names are part of `--json`. */
const CLIENT_CHECKS: Readonly<Record<string, Check>> = {
  client: checkClient,
  settings: checkSettings,
  hooks: checkHooks,
  trust: checkTrust,
  program: checkPrograms,
  prompts: checkPrompts,
  payloads: checkPayloads,
  events: checkEvents,
};

const SHARED_CHECKS: Readonly<Record<string, Check>> = {
  kits: checkOlderKits,
  config: checkConfig,
  state: checkState,
  errors: checkIncidents,
};

export interface Diagnosis {
  /** `client` is absent for what concerns them all. */
  readonly findings: readonly (Finding & { readonly check: string; readonly client: string | undefined })[];
  readonly lastFired: Activity["lastFired"];
}

async function runChecks(
  checks: typeof CLIENT_CHECKS,
  survey: Survey,
  activity: Activity,
  client?: string,
): Promise<Diagnosis["findings"]> {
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
  const results = Object.entries(checks).map(async ([name, check]) =>
    (await contained(check)).map((finding) => ({ check: name, client, ...finding })),
  );
  return (await Promise.all(results)).flat();
}

/** Checks each client that fable is installed in, or else the default one. */
export async function diagnose(root: string): Promise<Diagnosis> {
  const installed = CLIENTS.map((client) => takeSurvey(root, client)).filter(
    ({ installs, plugin }) => installs.length > 0 || plugin,
  );
  const surveys = installed.length > 0 ? installed : [takeSurvey(root, DEFAULT_CLIENT)];
  const examined = surveys.map((survey) => [survey, readActivity(survey)] as const);
  const results = await Promise.all([
    ...examined.map(([survey, activity]) => runChecks(CLIENT_CHECKS, survey, activity, survey.client.id)),
    ...examined.slice(0, 1).map(([survey, activity]) => runChecks(SHARED_CHECKS, survey, activity)),
  ]);
  // Of two times for an event the later one stays.
  const times = examined.flatMap(([, { lastFired }]) => [...lastFired]);
  return {
    findings: results.flat(),
    lastFired: new Map([...times, ...times.toSorted(([, a = 0], [, b = 0]) => a - b)]),
  };
}
