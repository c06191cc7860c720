import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { type Fired, firedSince, OUTCOMES, type Outcome } from "../../hooks/history.ts";
import { findProject } from "../../project/project.ts";
import { DAY, localTime, now } from "../../system/clock.ts";
import { counted, listed, oneLine } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const DEFAULT_LIMIT = 30;
const DID = { block: "blocked", ask: "asked", advise: "advised", notify: "told you" } as const;
const SUMMARY_DAYS = 7;

function firedJson(fired: Fired): object {
  const { at, session, root, event, rule, kind, message, client = DEFAULT_CLIENT.id } = fired;
  const { agent = null, subject = null, outcome = null } = fired;
  return { at: new Date(at).toISOString(), client, session, root, agent, event, rule, kind, subject, message, outcome };
}

function firedText({ at, rule, kind, event, subject, message, outcome, client = DEFAULT_CLIENT.id }: Fired): string {
  const heading = [
    paint.dim(localTime(at)),
    client !== DEFAULT_CLIENT.id && oneLine(client),
    oneLine(rule),
    (kind === "block" ? paint.bad : paint.warn)(DID[kind]),
    oneLine(subject ?? `at ${event}`, 100),
    outcome && `→ ${outcome}`,
  ];
  return `${heading.filter(Boolean).join("  ")}\n  ${oneLine(message.split("\n\n")[0] ?? "", 300)}`;
}

/** The busiest rule first. */
function byRule(fired: readonly Fired[]): [string, Fired[]][] {
  return [...Map.groupBy(fired, ({ rule }) => rule)].sort(([, a], [, b]) => b.length - a.length);
}

function countsOf(fired: readonly Fired[], field: "kind" | "outcome", values: object): Record<string, number> {
  return Object.fromEntries(
    Object.keys(values).map((value) => [value, fired.filter((each) => each[field] === value).length]),
  );
}

function totalsJson(fired: readonly Fired[]): object {
  const totals = byRule(fired).map(([rule, own]) => [rule, { total: own.length, ...countsOf(own, "kind", DID) }]);
  return { totals: Object.fromEntries(totals), outcomes: countsOf(fired, "outcome", OUTCOMES) };
}

function outcomesIn(fired: readonly Fired[]): [Outcome, number][] {
  return Object.entries(countsOf(fired, "outcome", OUTCOMES)).filter(([, count]) => count > 0) as [Outcome, number][];
}

function totalsTable(fired: readonly Fired[]): string {
  const rows = byRule(fired).map(([rule, own]) => [
    oneLine(rule),
    ...[own.length, ...Object.values(countsOf(own, "kind", DID))].map(String),
    outcomesIn(own)
      .map(([outcome, count]) => `${count} ${outcome}`)
      .join(", "),
  ]);
  return columns([["rule", "total", ...Object.values(DID), "outcome"].map(paint.dim), ...rows]);
}

function summary(fired: readonly Fired[], days: number): string {
  const interruptions = fired.filter(({ kind }) => kind === "block" || kind === "ask");
  const sessions = new Set(interruptions.map(({ session }) => session)).size;
  const where = sessions > 0 ? ` in ${counted(sessions, "session")}` : "";
  const rows = outcomesIn(fired).map(([outcome, count]) => [`  ${count}`, outcome, paint.dim(OUTCOMES[outcome])]);
  const headline = `Last ${counted(days, "day")}: ${counted(interruptions.length, "interruption")}${where}.`;
  return [headline, ...(rows.length > 0 ? [columns(rows)] : []), "", totalsTable(fired)].join("\n");
}

export default defineCommand({
  meta: {
    description: "List what fired, why, and what came of it",
    details: "It covers the sessions of this project, oldest first. The totals count every match, whatever the limit.",
    examples: ["fable log", "fable log --summary", "fable log --rule done-gate --days 7", "fable log --all --json"],
  },
  args: {
    all: { type: "boolean", description: "Cover every project" },
    rule: { type: "string", valueHint: "ID", description: "Only this rule and its parts, such as guard" },
    session: { type: "string", valueHint: "ID", description: "Only the session whose id starts like this" },
    days: { type: "string", valueHint: "N", number: {}, description: "Only the last N days" },
    limit: {
      type: "string",
      valueHint: "N",
      number: { whole: true },
      description: `List the latest N (default ${DEFAULT_LIMIT}; with --json, all)`,
    },
    summary: {
      type: "boolean",
      description: `Only the totals and outcomes, by default of the last ${SUMMARY_DAYS} days`,
    },
    json: JSON_FLAG,
  },
  run({ args }) {
    const days = args.days ?? (args.summary ? SUMMARY_DAYS : undefined);
    const since = days === undefined ? 0 : now() - days * DAY;
    const everywhere = args.all || args.session !== undefined;
    const ofAnyRule = firedSince(since, everywhere ? undefined : findProject(process.cwd())).filter(({ session }) =>
      session.startsWith(args.session ?? ""),
    );
    const fired = ofAnyRule.filter(({ rule }) => args.rule === undefined || `${rule}-`.startsWith(`${args.rule}-`));
    const limit = args.summary ? 0 : (args.limit ?? (args.json ? fired.length : DEFAULT_LIMIT));
    const shown = fired.slice(Math.max(0, fired.length - limit));
    if (args.json) printJson({ entries: shown.map(firedJson), ...totalsJson(fired) });
    else if (fired.length > 0 && args.summary) print(summary(fired, days ?? SUMMARY_DAYS));
    else if (fired.length > 0) print([...shown.map(firedText), "", totalsTable(fired)].join("\n").trimStart());
    else if (ofAnyRule.length > 0) {
      const rules = listed(
        byRule(ofAnyRule).map(([rule]) => rule),
        20,
      );
      talk.info(`No rule "${oneLine(args.rule ?? "")}" has fired. These have: ${rules}.`);
    } else {
      const when = days === undefined ? "" : ` in the last ${counted(days, "day")}`;
      const session = args.session === undefined ? "" : " in such a session";
      const [project, hint] = everywhere ? ["", ""] : [" in this project", " Add --all for every project."];
      talk.info(`Nothing has fired${session}${project}${when}.${hint}`);
    }
    return 0;
  },
});
