// What the payloads of all clients have in common.
import { isAbsolutePath } from "../system/paths.ts";
import { asShape, isRecord, parseJson, text } from "../system/shape.ts";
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
