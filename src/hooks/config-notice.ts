import type { HookEvent } from "../clients/event.ts";
import type { Config } from "../project/config/config.ts";
import type { Finding, Handlers, RuleContext } from "../project/rule.ts";
import { describeSwitches, switchJournal } from "../project/state/switches.ts";
import { notify } from "../project/verdict.ts";
import { listed } from "../system/wording.ts";
import { waitingForTrust } from "./registry.ts";

export function describeUntrusted(config: Config): string | undefined {
  const names = waitingForTrust(config);
  if (names.length === 0) return undefined;
  return `This project sets ${listed(names, 10)}, which has no effect without your consent. To give it, run \`fable config trust\`.`;
}

/** Also at a prompt, so that a switch made in the middle of a session does not go unseen. */
function tell(_event: HookEvent, { config, journal, project }: RuleContext): Finding {
  const off = describeSwitches(config.off);
  const untrusted = describeUntrusted(config);
  return [
    ...(off && journal.firstTime(off) ? [notify(`${off} \`fable on\` ends that.`)] : []),
    ...(untrusted && switchJournal(project).firstTime(untrusted) ? [notify(untrusted)] : []),
  ];
}

export default { SessionStart: tell, UserPromptSubmit: tell } satisfies Handlers;
