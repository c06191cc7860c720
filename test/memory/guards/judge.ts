import { claude } from "../../../src/clients/claude/client.ts";
import { guardRules } from "../../../src/guard/rules.ts";
import { judgeEvent } from "../../../src/hooks/runner.ts";
import { memoryRules } from "../../../src/memory/rules.ts";
import { loadConfig } from "../../../src/project/config/config.ts";
import { findProject } from "../../../src/project/project.ts";
import { sessionJournal } from "../../../src/project/state/journal.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";

const rules = [...memoryRules, ...guardRules.filter(({ id }) => id === "read-only-agent")];

/** What the memory rules say of a tool call, in this process. Nothing is run or written. */
export function judge(sandbox: Sandbox, tool_name: string, tool_input: object, fields = {}) {
  return sandbox.within(async () => {
    const event = claude.read(
      JSON.stringify(new Session(sandbox, fields).payload("PreToolUse.Bash", { tool_name, tool_input })),
    );
    const project = findProject(event.cwd);
    const context = { project, config: await loadConfig(project), journal: sessionJournal(event.sessionId) };
    return judgeEvent(event, context, rules);
  });
}

export async function rulesFired(...call: Parameters<typeof judge>) {
  return (await judge(...call)).map(({ rule }) => rule);
}
