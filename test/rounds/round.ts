import { claude } from "../../src/clients/claude/client.ts";
import { mergeVerdicts } from "../../src/hooks/reply.ts";
import { judgeEvent } from "../../src/hooks/runner.ts";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { sessionJournal } from "../../src/project/state/journal.ts";
import { roundsRules } from "../../src/rounds/rules.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

export const LEDGER = ".fable/LEDGER.md";
export const DETAILED = "Build the exporter. ".repeat(100);

export const FILLED_GOAL_TREE = `# Goal tree
## Objectives
- A smaller bundle
## Targets
- size: from 100 to 90
## Dependencies
None
## Sign-off
Dana, 2026-03-01
`;

/** A project with a ledger, and a session that has not started yet. */
export function round(ledger: string | Uint8Array, files = {}, options = {}) {
  const sandbox = new Sandbox({ files: { "src/app.ts": "1\n", [LEDGER]: ledger, ...files }, ...options });
  return { sandbox, session: new Session(sandbox) };
}

/** Asks the rules of rounds alone, in this process, for tables that would be slow through the binary. */
export function judge(session: Session, recorded: string, fields = {}, env = {}) {
  return session.sandbox.within(async () => {
    Object.assign(process.env, env);
    const event = claude.read(JSON.stringify(session.payload(recorded, fields)));
    const project = findProject(event.cwd);
    const context = { project, config: await loadConfig(project), journal: sessionJournal(event.sessionId) };
    const verdicts = await judgeEvent(event, context, roundsRules);
    if (session.sandbox.exists(`${session.sandbox.state}/incidents.jsonl`)) {
      throw new Error(session.sandbox.read(`${session.sandbox.state}/incidents.jsonl`));
    }
    return { rules: verdicts.map(({ rule }) => rule), ...mergeVerdicts(verdicts, claude.replyCap) };
  });
}
