import { asShape, atLeast, isRecord, listOf, parseJson, text } from "../../system/shape.ts";

/** `stopped` is a turn that a limit or a hook cut short. `logged-out` had no credentials; `refused` had bad ones. */
export type HeadlessEnding = "completed" | "stopped" | "budget" | "logged-out" | "refused" | "failed";

export interface HeadlessResult {
  readonly ending: HeadlessEnding;
  /** The final message, or the error. */
  readonly text: string;
  readonly sessionId: string | undefined;
  /** For the whole session, earlier runs of it included. */
  readonly totalCostUsd: number;
  /** Missing if the model ignored the schema, which the client still calls a success. */
  readonly structured: unknown;
  /** The calls that permission rules or hooks turned down. */
  readonly denied: readonly string[];
}

const LOGGED_OUT = /^(Not logged in|Invalid API key · Please run \/login)/;

type Message = Readonly<Record<string, unknown>>;

/** `subtype` says "success" for an API error, and the exit status is 0 after an interrupt, so neither is trusted. */
function endingOf(message: Message): HeadlessEnding {
  const reason = message.terminal_reason;
  if (reason === "budget_exhausted" || message.subtype === "error_max_budget_usd") return "budget";
  if (reason === "max_turns" || reason === "hook_stopped" || message.subtype === "error_max_turns") return "stopped";
  if (message.is_error === true) {
    if (message.api_error === "no_credential" || LOGGED_OUT.test(String(message.result))) return "logged-out";
    return message.api_error_status === 401 ? "refused" : "failed";
  }
  // A prompt that a hook blocked is a "success" of no turns.
  const succeeded = (message.subtype ?? "success") === "success" && message.num_turns !== 0;
  const completed = (reason ?? "completed") === "completed" && succeeded;
  return completed ? "completed" : "failed";
}

function describeCall(name: unknown, input: unknown): string {
  const subject = isRecord(input) ? asShape(text, input.command ?? input.file_path) : undefined;
  return subject ? `${name}: ${subject}` : String(name);
}

function records(value: unknown): Message[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** A wrapper may print the one object of `--output-format json`, and leave out its `type`. */
function isResult(message: Message): boolean {
  return message.type === "result" || (message.type === undefined && typeof message.is_error === "boolean");
}

function readResult(message: Message): HeadlessResult {
  const errors = asShape(listOf(text), message.errors)?.join(" ");
  return {
    ending: endingOf(message),
    text: asShape(text, message.result) ?? errors ?? asShape(text, message.terminal_reason) ?? "",
    sessionId: asShape(text, message.session_id),
    totalCostUsd: asShape(atLeast(0), message.total_cost_usd) ?? 0,
    structured: message.structured_output,
    denied: records(message.permission_denials).map((call) => describeCall(call.tool_name, call.tool_input)),
  };
}

/** Follows the client's `stream-json` output as it arrives. */
export class HeadlessOutput {
  /** Background work wakes a session again, and each waking has a result. The last one counts. */
  result: HeadlessResult | undefined;
  activity: string | undefined;
  #partial = "";

  add(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop() ?? "";
    for (const message of records(lines.map(parseJson))) this.#read(message);
  }

  /** Reads what is left. Output that was no stream may be one object or a list of them, over many lines. */
  finish(whole: string): void {
    this.add("\n");
    if (!this.result) for (const message of records([parseJson(whole)].flat())) this.#read(message);
  }

  #read(message: Message): void {
    if (isResult(message)) this.result = readResult(message);
    if (message.subtype === "api_retry") this.activity = `retrying the API (${message.error_status ?? "no answer"})`;
    const blocks = message.type === "assistant" && isRecord(message.message) ? records(message.message.content) : [];
    const call = blocks.findLast(({ type }) => type === "tool_use");
    if (call) this.activity = describeCall(call.name, call.input);
  }
}
