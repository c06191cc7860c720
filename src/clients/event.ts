import type { Action, ShellResult } from "./action.ts";
import type { Client } from "./client.ts";

export interface Common {
  readonly client: Client;
  readonly sessionId: string;
  readonly cwd: string;
  readonly transcriptPath: string | undefined;
  readonly promptId: string | undefined;
  /** A question about this call would reach the user. */
  readonly canAsk: boolean;
  /** The agent may only read and plan. */
  readonly isPlanning: boolean;
  /** Inside a subagent this is the subagent's model. Absent on prompts and on a headless start. */
  readonly model: string | undefined;
  /** Set only inside a subagent. */
  readonly agentId: string | undefined;
  /** Also set on the main thread under `--agent`; empty for the compaction summariser. */
  readonly agentType: string | undefined;
  /** The folder of the plugin that registered this hook, if one did. */
  readonly plugin?: string;
  /** Fields that we rely on and that the payload lacked. */
  readonly missing: readonly string[];
}

export interface ToolCall {
  readonly toolUseId: string | undefined;
  readonly action: Action;
}

export interface EndedTask extends Pick<ShellResult, "ending" | "exitCode" | "output"> {
  readonly id: string | undefined;
}

interface Prompt {
  readonly prompt: string;
  /** Clients also deliver the reports of background work, and other agents' messages, as prompts. */
  readonly sender: "user" | "task" | "agent";
  readonly endedTasks: readonly EndedTask[];
}

export interface BackgroundTask {
  readonly id: string;
  /** `shell`, `subagent` or `workflow`. */
  readonly type: string;
  readonly command: string | undefined;
}

interface Ending {
  /** A Stop hook has already sent this turn back. Undefined when the client does not tell. */
  readonly wasSentBack: boolean | undefined;
  readonly lastMessage: string | undefined;
  /** Those still running. */
  readonly backgroundTasks: readonly BackgroundTask[];
}

export interface EventDetails {
  SessionStart: { readonly source: string };
  UserPromptSubmit: Prompt;
  PreToolUse: ToolCall;
  PreSkillShellCommand: ToolCall;
  PostToolUse: ToolCall;
  PostToolUseFailure: ToolCall;
  PostModelSwitch: { readonly toModel: string };
  /** Settings are about to be loaded anew. Gives the file by which that would switch all hooks off, if there is one. */
  ConfigChange: { fileThatStopsHooks(): Promise<string | undefined> };
  SubagentStart: unknown;
  SubagentStop: Ending;
  Stop: Ending;
  PreCompact: { readonly trigger: string };
  SessionEnd: { readonly reason: string };
}

export type EventName = keyof EventDetails;

/** A validated hook payload. `HookEvent<"Stop">` is one kind; plain `HookEvent` is any. */
export type HookEvent<Name extends EventName = EventName> = {
  [N in Name]: { readonly name: N } & Common & EventDetails[N];
}[Name];
