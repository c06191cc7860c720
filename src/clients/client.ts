import type { ActionKind } from "./action.ts";
import type { EventName, HookEvent } from "./event.ts";
import type { ClientSetup } from "./setup.ts";

/** There is no "allow": it would skip the user's permission prompt. */
export interface Reply {
  readonly decision?: { readonly kind: "block" | "ask"; readonly reason: string };
  readonly forModel?: string;
  readonly forUser?: string;
}

/** Where a client keeps the files that fable protects. */
export interface ClientFiles {
  readonly projectFolder: string;
  /** Undefined when there is no home. */
  userFolder(): string | undefined;
  /** The files in those two folders that can hold fable's hooks, or switch them off. */
  readonly settings: readonly string[];
  /** What it writes into its project folder by itself, and is no part of the project. */
  readonly ownState?: readonly string[];
  /** Whether it loads a settings file that has comments. */
  readonly readsComments?: boolean;
  /** The keys in them that switch hooks off. */
  readonly switches: readonly string[];
  /** The names of the files that every session reads as instructions. */
  readonly instructions: readonly string[];
  /** Whether a file is in one of its memory folders. `inProject` is the path from the project's top, if it lies there. */
  isMemory?(path: string, inProject: string): boolean;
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
  /** The doctrine, for a session that has fable as a plugin or from its project, and no file that holds it. */
  missingDoctrine?(cwd: string, isPlugin: boolean): Promise<string | undefined>;
}

/** A coding agent's program. Only `read` runs on every call, so the rest stays small or loads on demand. */
export interface Client {
  readonly id: string;
  readonly name: string;
  readonly files: ClientFiles;
  /** Gives the agent's shells the session's id. */
  readonly sessionVariable?: string;
  /** fable's agents, and the skills that use them, are installed in it, so a message may name them. */
  readonly hasAgents?: boolean;
  /** The most characters of a reply that reach the model whole. */
  readonly replyCap: number;
  /** Each payload has the time in it, so two that are the same are one event. */
  readonly stampsEvents?: boolean;
  /** For a client that also runs the default client's hooks: whether it sent this payload to a bare `fable hook`. */
  isSender?(payload: string): boolean;
  /** Undefined for input that is not the payload of an event that we know. */
  read(payload: string): HookEvent | undefined;
  /** What to print, or nothing. */
  reply(event: HookEvent, reply: Reply): string;
  /** The patterns that select these kinds of tool in the client's hook settings, one for each entry. Without it, all are. */
  matchers?(event: EventName, kinds: readonly ActionKind[]): string[];
  session(): Promise<ClientSession>;
  setup(): Promise<ClientSetup>;
}
