import { type Fired, firedSince, totalsByRule } from "../../gate/history.ts";
import { findProject } from "../../project/project.ts";
import { DAY, localTime, now } from "../../system/clock.ts";
import { counted, listed, oneLine } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const DEFAULT_LIMIT = 30;
const DID = { block: "blocked", ask: "asked", advise: "advised", notify: "told you" } as const;

function firedJson({ at, session, root, agent, event, rule, kind, subject, message }: Fired): object {
  return {
    at: new Date(at).toISOString(),
    session,
    root,
    agent: agent ?? null,
    event,
    rule,
    kind,
    subject: subject ?? null,
    message,
  };
}

function firedText({ at, rule, kind, event, subject, message }: Fired): string {
  const did = (kind === "block" ? paint.bad : paint.warn)(DID[kind]);
  const heading = `${paint.dim(localTime(at))}  ${oneLine(rule)}  ${did}  ${oneLine(subject ?? `at ${event}`, 100)}`;
  return `${heading}\n  ${oneLine(message.split("\n\n")[0] ?? "", 300)}`;
}

function totalsTable(fired: readonly Fired[]): string {
  const kinds = Object.keys(DID) as (keyof typeof DID)[];
  const rows = Object.entries(totalsByRule(fired)).map(([rule, counts]) => [
    oneLine(rule),
    ...[counts.total, ...kinds.map((kind) => counts[kind])].map(String),
  ]);
  return columns([["rule", "total", ...Object.values(DID)].map(paint.dim), ...rows]);
}

export default defineCommand({
  meta: {
    description: "List what fired, when and why, with totals per rule",
    details: "It covers the sessions of this project, oldest first. The totals count every match, whatever the limit.",
    examples: ["fable log", "fable log --rule done-gate --days 7", "fable log --all --json"],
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
    json: JSON_FLAG,
  },
  run({ args }) {
    const since = args.days === undefined ? 0 : now() - args.days * DAY;
    const everywhere = args.all || args.session !== undefined;
    const ofAnyRule = firedSince(since, everywhere ? undefined : findProject(process.cwd())).filter(({ session }) =>
      session.startsWith(args.session ?? ""),
    );
    const fired = ofAnyRule.filter(({ rule }) => args.rule === undefined || `${rule}-`.startsWith(`${args.rule}-`));
    const limit = args.limit ?? (args.json ? fired.length : DEFAULT_LIMIT);
    const shown = fired.slice(Math.max(0, fired.length - limit));
    if (args.json) printJson({ entries: shown.map(firedJson), totals: totalsByRule(fired) });
    else if (fired.length > 0) print([...shown.map(firedText), "", totalsTable(fired)].join("\n").trimStart());
    else if (ofAnyRule.length > 0) {
      const rules = listed(Object.keys(totalsByRule(ofAnyRule)), 20);
      talk.info(`No rule "${oneLine(args.rule ?? "")}" has fired. These have: ${rules}.`);
    } else {
      const when = args.days === undefined ? "" : ` in the last ${counted(args.days, "day")}`;
      const session = args.session === undefined ? "" : " in such a session";
      const [project, hint] = everywhere ? ["", ""] : [" in this project", " Add --all for every project."];
      talk.info(`Nothing has fired${session}${project}${when}.${hint}`);
    }
    return 0;
  },
});
