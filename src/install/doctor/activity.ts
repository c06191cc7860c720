// What the journals show of the hooks' real life.

import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { type Finding, ok, warning } from "../../clients/setup.ts";
import { hookRegistrations } from "../../hooks/registrations.ts";
import { sessionJournal } from "../../project/state/journal.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { DAY, now, roughDuration } from "../../system/clock.ts";
import { statOf } from "../../system/files.ts";
import { isWithin, realPath } from "../../system/paths.ts";
import { listed, oneLine } from "../../system/wording.ts";
import { RECENT_DAYS, type Survey } from "./survey.ts";

const RECENT = RECENT_DAYS * DAY;
const MOST_CALLS = 50_000;

export interface Activity {
  /** For each event that fable registers, when it last fired, in epoch milliseconds. */
  readonly lastFired: ReadonlyMap<string, number | undefined>;
  /** By event, the fields that recent payloads lacked. */
  readonly lacking: ReadonlyMap<string, readonly string[]>;
}

export function readActivity({ root, client, installs, plugin }: Survey): Activity {
  const everywhere = plugin !== undefined || installs.every(({ site }) => site.scope === "user");
  const lastFired = new Map<string, number | undefined>(hookRegistrations().map(({ event }) => [event, undefined]));
  const lacking = new Map<string, string[]>();
  const calls = sessionsSince(0)
    .values()
    .filter((session) => everywhere || isWithin(session.root, realPath(root)))
    .flatMap(({ journal }) => journal.newestFirst(hookCalls));
  for (const { event, at, missing, client: caller = DEFAULT_CLIENT.id } of calls.take(MOST_CALLS)) {
    if (caller !== client.id) continue;
    if (lastFired.has(event)) lastFired.set(event, Math.max(at, lastFired.get(event) ?? 0));
    if (missing && at > now() - RECENT) lacking.set(event, [...new Set([...(lacking.get(event) ?? []), ...missing])]);
  }
  return { lastFired, lacking };
}

export function checkPayloads({ client }: Survey, { lacking, lastFired }: Activity): Finding[] {
  const fix = `${client.name} may have changed what it sends. Upgrade both it and fable, and report it if it goes on.`;
  const findings = [...lacking].map(([event, fields]) =>
    warning(`A recent ${oneLine(event)} payload lacked ${listed(fields)}, which rules rely on.`, fix),
  );
  return findings.length === 0 && lastFired.values().some(Boolean) ? [ok("none lacked a field")] : findings;
}

/** Catches every cause of silence that no other check knows. */
function checkLatestSession({ root, client, setup, installs, plugin }: Survey): Finding[] {
  const wiring = [...installs.map(({ site }) => site), ...(plugin ? [plugin] : [])];
  const wired = Math.min(...wiring.map(({ settingsPath }) => statOf(settingsPath)?.mtimeMs ?? Infinity));
  const session = setup.latestSession?.(root);
  if (!session || session.started < Math.max(wired, now() - RECENT)) return [];
  if (sessionJournal(session.id).last(hookCalls)) return [];
  return [
    warning(
      `${client.name}'s latest session here, ${roughDuration(now() - session.started)} ago, fired none of fable's hooks.`,
      session.fix,
    ),
  ];
}

export function checkEvents(survey: Survey, { lastFired }: Activity): Finding[] {
  const fired = [...lastFired].flatMap(([event, at]) => (at ? [`${event} ${roughDuration(now() - at)} ago`] : []));
  // The other clients have only some of these events.
  const expected = survey.client === DEFAULT_CLIENT ? [...lastFired.keys()] : [];
  const silent = expected.filter((event) => !lastFired.get(event));
  const lines = [...fired, ...(silent.length > 0 ? [`not yet: ${silent.join(", ")}`] : [])];
  return [ok(fired.length > 0 ? lines.join("\n") : "none has fired yet"), ...checkLatestSession(survey)];
}
