import type { ActionKind } from "./action.ts";
import type { EventName, HookEvent } from "./event.ts";

/** There is no "allow": it would skip the user's permission prompt. */
export interface Reply {
  readonly decision?: { readonly kind: "block" | "ask"; readonly reason: string };
  readonly forModel?: string;
  readonly forUser?: string;
}

/** What only the client can tell of a session, or do for it. */
export interface ClientSession {
  /** The first request in a transcript and the `latest` last ones, each passed through `keep`. */
  requests<Kept>(transcriptPath: string, latest: number, keep: (whole: string) => Kept): Kept[];
  lastModel(transcriptPath: string): string | undefined;
  /** When a subagent last showed a sign of life. */
  lastAgentActivity(transcriptPath: string, agentId: string): number | undefined;
  /** At SessionStart, sets variables for the session's shells. Undefined unsets one. */
  exportToShells(variables: Readonly<Record<string, string | undefined>>): void;
}

/** A coding agent's program. Only `read` runs on every call, so the rest stays small or loads on demand. */
export interface Client {
  readonly id: string;
  /** The most characters of a reply that reach the model whole. */
  readonly replyCap: number;
  /** Undefined for input that is not the payload of an event that we know. */
  read(payload: string): HookEvent | undefined;
  /** What to print, or nothing. */
  reply(event: HookEvent, reply: Reply): string;
  /** The patterns that select these kinds of tool in the client's hook settings, one for each entry. */
  matchers(event: EventName, kinds: readonly ActionKind[]): string[];
  session(): Promise<ClientSession>;
}
