// Two places to run a workflow with scripted agents: this process, for its logic, and the real client.
import { join } from "node:path";
import { readAsset } from "../../src/system/self.ts";
import { runClient, textSent } from "../support/client.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { AGENTS, WORKFLOWS } from "./catalog.ts";

/** An agent's answer, by the first field of the schema that it was given, or `text` without one. */
export type Answers = Record<string, (call: { prompt: string; label?: string }) => unknown>;

export const holds = () => ({ verdict: "holds", evidence: "Ran it: 3 passed." });
export const finding = (location: string, severity = "high") => ({ location, claim: `Bug at ${location}`, severity });

const AGREEABLE: Answers = {
  text: () => "An answer.",
  verdict: holds,
  best: () => ({ best: "A", problems: "B skips the migration." }),
  areas: () => ({ areas: ["src", "test"] }),
  findings: () => ({ findings: [finding("src/app.ts:1")] }),
};

function answer(answers: Answers, schema, call) {
  return { ...AGREEABLE, ...answers }[schema ? Object.keys(schema.properties)[0] : "text"](call);
}

const AsyncFunction = (async () => {}).constructor;

/** `parallel` and `pipeline` follow the client's documentation: a thunk or stage that throws gives null. */
export async function runInProcess(name: string, args: unknown, answers: Answers = {}) {
  const calls = [];
  const logs: string[] = [];
  const parallel = (thunks) => Promise.all(thunks.map(async (thunk) => thunk()).map((run) => run.catch(() => null)));
  const globals = {
    args,
    parallel,
    log: (line) => logs.push(line),
    agent: async (prompt, options) => {
      calls.push({ prompt, ...options });
      return answer(answers, options.schema, { prompt, label: options.label });
    },
    pipeline: (items, ...stages) =>
      parallel(
        items.map((item, index) => async () => {
          let value = item;
          for (const stage of stages) value = await stage(value, item, index);
          return value;
        }),
      ),
  };
  const source = WORKFLOWS.find((workflow) => workflow.name === name).source.replace(/^export /, '"use strict";');
  const result = await AsyncFunction(...Object.keys(globals), source)(...Object.values(globals));
  return { result, calls, logs, inPhase: (phase: string) => calls.filter((call) => call.phase === phase) };
}

export type Layout = "installed" | "plugin" | "alone";

function layOut(sandbox: Sandbox, layout: Layout) {
  const root = layout === "plugin" ? join(sandbox.home, "plugin") : sandbox.configDir;
  for (const { name, source } of WORKFLOWS) sandbox.write(join(root, "workflows", `${name}.js`), source);
  if (layout !== "alone") for (const { path } of AGENTS) sandbox.write(join(root, path), readAsset(path));
  if (layout !== "plugin") return [];
  sandbox.write(join(root, ".claude-plugin", "plugin.json"), JSON.stringify({ name: "fable" }));
  return ["--plugin-dir", root];
}

/** An answer of null is an agent that never gives its verdict, and an `Error` is a failing API. */
export async function runInClient(sandbox: Sandbox, layout: Layout, name: string, args, answers: Answers = {}) {
  const reply = (body) => {
    const schema = body.tools.find((tool) => tool.name === "StructuredOutput")?.input_schema;
    const value = answer(answers, schema, { prompt: textSent(body) });
    if (value instanceof Error) return { status: 500, message: value.message };
    return schema && value ? { tool: "StructuredOutput", input: value } : { text: value ?? "Looks fine to me." };
  };
  const run = await runClient(sandbox, {
    args: ["--allowedTools", "Workflow", ...layOut(sandbox, layout)],
    env: { CLAUDE_CODE_MAX_RETRIES: "0" },
    turns: [{ tool: "Workflow", input: { name: layout === "plugin" ? `fable:${name}` : name, args } }],
    subagents: Array(40).fill(Array(5).fill(reply)),
  });
  const notification = textSent(run.requests.at(-1)).split("<task-notification>").at(-1);
  const result = notification.match(/<result>(.*)<\/result>/s)?.[1];
  const bodies = new Map(run.all.filter(({ kind }) => kind === "subagent").map(({ agentId, body }) => [agentId, body]));
  const roleOf = ({ system }) => AGENTS.find(({ body }) => system.some(({ text }) => text.includes(body.trim())))?.name;
  const agents = [...bodies.values()].map((body) => ({ role: roleOf(body), tools: body.tools.map((t) => t.name) }));
  return { result: result && JSON.parse(result), notification, agents };
}
