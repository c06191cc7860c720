import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

/** A payload recorded from the real client, such as `PreToolUse.Bash`. */
export function recordedPayload(name: string) {
  return JSON.parse(readFileSync(join(import.meta.dir, "fixtures", "payloads", `${name}.json`), "utf8"));
}

export function readReply(stdout: string) {
  const reply = stdout.startsWith("{") ? JSON.parse(stdout) : {};
  const specific = reply.hookSpecificOutput ?? {};
  return {
    stdout,
    /** `deny`, `ask`, `block` or undefined. */
    decision: specific.permissionDecision ?? reply.decision,
    reason: specific.permissionDecisionReason ?? reply.reason,
    forModel: specific.additionalContext,
    forUser: reply.systemMessage,
  };
}

/** Plays the client's side of one session against the compiled binary, on recorded payloads. Runs no command. */
export class Session {
  promptId: string = crypto.randomUUID();

  /** `fields` go into every payload: a subagent's `agent_id`, a `permission_mode`, a `cwd`. */
  constructor(
    public sandbox: Sandbox,
    public fields: object = {},
    public id: string = crypto.randomUUID(),
  ) {}

  subagent(agent_id: string, agent_type = "general-purpose") {
    return new Session(this.sandbox, { ...this.fields, agent_id, agent_type }, this.id);
  }

  payload(recorded: string, fields: object = {}) {
    const payload = recordedPayload(recorded);
    return {
      ...payload,
      session_id: this.id,
      cwd: this.sandbox.project,
      transcript_path: join(this.sandbox.home, `${this.id}.jsonl`),
      ...(payload.prompt_id && { prompt_id: this.promptId }),
      ...(payload.tool_use_id && { tool_use_id: `toolu_${crypto.randomUUID()}` }),
      ...this.fields,
      ...fields,
    };
  }

  send(recorded: string, fields: object = {}, env = {}) {
    const input = JSON.stringify(this.payload(recorded, fields));
    const run = this.sandbox.fable(["hook"], { input, env: { CLAUDE_PROJECT_DIR: this.sandbox.project, ...env } });
    if (run.exitCode !== 0 || run.stderr) throw new Error(`The hook exited ${run.exitCode}: ${run.stderr}`);
    return readReply(run.stdout);
  }

  start(source = "startup") {
    return this.send(`SessionStart.${source}`);
  }

  prompt(prompt = "Please take care of this.") {
    this.promptId = crypto.randomUUID();
    return this.send("UserPromptSubmit", { prompt });
  }

  /** Only asks whether the command may run. */
  beforeCommand(command: string, tool_name = "Bash") {
    return this.send("PreToolUse.Bash", { tool_name, tool_input: { command } });
  }

  /** Reports a whole call. `effect` stands in for what the command would do to the disk. */
  command(command: string, { exit = 0, output = "", response = {}, effect = () => {} } = {}) {
    const call = { tool_input: { command }, tool_use_id: `toolu_${crypto.randomUUID()}` };
    return this.sandbox.asAgent(() => {
      this.send("PreToolUse.Bash", call);
      effect();
      if (exit !== 0)
        return this.send("PostToolUseFailure.Bash-exit1", { ...call, error: `Exit code ${exit}\n${output}` });
      const tool_response = { stdout: output, stderr: "", interrupted: false, ...response };
      return this.send("PostToolUse.Bash", { ...call, tool_response });
    });
  }

  /** Writes a file as the Write tool would, unless the hook refuses. */
  write(path: string, content = `step_${crypto.randomUUID().slice(0, 8)}();\n`) {
    const file_path = this.sandbox.path(path);
    const call = { tool_input: { file_path, content }, tool_use_id: `toolu_${crypto.randomUUID()}` };
    return this.sandbox.asAgent(() => {
      const before = this.send("PreToolUse.Write", call);
      if (before.decision) return before;
      const type = this.sandbox.exists(path) ? "update" : "create";
      this.sandbox.write(path, content);
      return this.send("PostToolUse.Write", { ...call, tool_response: { type, filePath: file_path, content } });
    });
  }

  stop(last_assistant_message = "Done.", fields: object = {}) {
    return this.send("agent_id" in this.fields ? "SubagentStop" : "Stop", { last_assistant_message, ...fields });
  }
}
