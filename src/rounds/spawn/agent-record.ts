import type { HookEvent } from "../../clients/event.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { type SlotEvent, slotEvents } from "./agent-slots.ts";

function record({ journal }: RuleContext, event: SlotEvent): undefined {
  journal.append(slotEvents, event);
  return undefined;
}

/** A workflow's agents and the compaction summariser come from no Agent call. */
function recordAgent(kind: "started" | "ended", { agentId, agentType }: HookEvent, context: RuleContext): undefined {
  if (!agentId || agentType === "" || agentType === "workflow-subagent") return undefined;
  return record(context, { kind, agent: agentId });
}

export default {
  SessionStart: ({ source }, context) => (source === "resume" ? record(context, { kind: "roll-call" }) : undefined),
  SubagentStart: (event, context) => recordAgent("started", event, context),
  SubagentStop: (event, context) => recordAgent("ended", event, context),
  PostToolUse({ toolUseId: call, action }, context) {
    const started = action.kind === "agent" ? action.started : undefined;
    if (!started) return record(context, { kind: "failed", call });
    return record(context, { kind: started.isRunning ? "launched" : "ended", call, agent: started.agentId });
  },
  PostToolUseFailure: ({ toolUseId: call }, context) => record(context, { kind: "failed", call }),
  UserPromptSubmit({ sender, endedTasks }, context) {
    if (sender === "user") return record(context, { kind: "prompt" });
    // The id may also be a shell's or a workflow's, which never held a slot.
    for (const { id: taskId } of endedTasks) {
      const isAgent = taskId && context.journal.last(slotEvents, ({ agent }) => agent === taskId);
      if (isAgent) record(context, { kind: "ended", agent: taskId });
    }
    return undefined;
  },
  Stop({ backgroundTasks }, context) {
    const agents = backgroundTasks.filter(({ type }) => type === "subagent").map(({ id }) => id);
    return record(context, { kind: "roll-call", agents });
  },
} satisfies Handlers;
