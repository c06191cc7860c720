// What the payloads of all clients have in common.
import { isAbsolutePath } from "../system/paths.ts";
import { asShape, isRecord, parseJson, text } from "../system/shape.ts";
import type { ShellResult } from "./action.ts";
import type { Client } from "./client.ts";
import type { Common, EventDetails, EventName, HookEvent } from "./event.ts";

export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export class Payload {
  readonly fields: Fields;
  /** The client's own name for the event. Empty for input that is no payload. */
  readonly name: string;
  readonly cwd: string;
  readonly #missing: string[] = [];

  constructor(
    source: string,
    readonly client: Client,
  ) {
    this.fields = fieldsOf(parseJson(source.startsWith("\uFEFF") ? source.slice(1) : source));
    this.name = this.text("hook_event_name") ?? "";
    const cwd = this.need("cwd");
    this.cwd = cwd && isAbsolutePath(cwd) ? cwd : process.cwd();
  }

  text(field: string): string | undefined {
    return asShape(text, this.fields[field]);
  }

  /** Reads a field that we rely on, and notes for `fable doctor` when it is absent. */
  need(field: string): string | undefined {
    if (typeof this.fields[field] !== "string") this.#missing.push(field);
    return this.text(field);
  }

  needObject(field: string): Fields {
    if (!isRecord(this.fields[field])) this.#missing.push(field);
    return fieldsOf(this.fields[field]);
  }

  needFlag(field: string): boolean | undefined {
    const value = this.fields[field];
    if (typeof value === "boolean") return value;
    this.#missing.push(field);
    return undefined;
  }

  event<Name extends EventName>(name: Name, details: EventDetails[Name] & Partial<Common>): HookEvent {
    const common: Common = {
      client: this.client,
      sessionId: this.need("session_id") || "unknown",
      cwd: this.cwd,
      transcriptPath: this.text("transcript_path"),
      promptId: undefined,
      canAsk: false,
      isPlanning: this.fields.permission_mode === "plan",
      model: this.text("model"),
      agentId: this.text("agent_id"),
      agentType: this.text("agent_type"),
      missing: this.#missing,
    };
    return { name, ...common, ...details } as HookEvent;
  }
}

export type Outcome = Pick<ShellResult, "ending" | "output"> & Partial<Pick<ShellResult, "exitCode" | "taskId">>;

/** Digits as a number, without a regular expression, which an ordinary call does not pay for. */
export function statusIn(digits: string): number | undefined {
  return digits.trim() !== "" && Number.isInteger(Number(digits)) ? Number(digits) : undefined;
}

function resultOf({ ending, exitCode, taskId, output }: Outcome): ShellResult {
  // A search that finds nothing exits 1 in silence, and that is no failure.
  const failed = exitCode !== undefined && exitCode !== 0 && (exitCode !== 1 || output().trim() !== "");
  return { ending, exitCode, taskId, output, reportedAsFailure: failed || ending === "timeout", changedFiles: [] };
}

/** For a client with one shell tool, and one event after it whatever the outcome. Without an outcome, the event before. */
export function shellEvent(payload: Payload, text: string, outcome?: Outcome, common: Partial<Common> = {}): HookEvent {
  const result = outcome && resultOf(outcome);
  const name = !result ? "PreToolUse" : result.reportedAsFailure ? "PostToolUseFailure" : "PostToolUse";
  const dialect = process.platform === "win32" ? "powershell" : "bash";
  return payload.event(name, {
    ...common,
    toolUseId: payload.text("tool_use_id"),
    action: { kind: "shell", text, dialect, result },
  });
}
