interface Common {
  readonly sessionId: string;
  readonly cwd: string;
  readonly transcriptPath: string | undefined;
  readonly promptId: string | undefined;
  readonly permissionMode: string | undefined;
  /** Inside a subagent this is the subagent's model. Absent on prompts and on a headless start. */
  readonly model: string | undefined;
  /** Set only inside a subagent. */
  readonly agentId: string | undefined;
  /** Also set on the main thread under `--agent`; empty for the compaction summariser. */
  readonly agentType: string | undefined;
  /** Fields that we rely on and that the payload lacked. */
  readonly missing: readonly string[];
}

export interface ToolCall {
  readonly toolName: string;
  readonly toolUseId: string | undefined;
  readonly input: Readonly<Record<string, unknown>>;
}

export interface BackgroundTask {
  readonly id: string;
  /** `shell`, `subagent` or `workflow`. */
  readonly type: string;
  readonly command: string | undefined;
}

interface Ending {
  /** A Stop hook has already sent this turn back. */
  readonly stopHookActive: boolean;
  readonly lastMessage: string | undefined;
  /** Those still running. */
  readonly backgroundTasks: readonly BackgroundTask[];
}

export interface EventDetails {
  SessionStart: { readonly source: string };
  UserPromptSubmit: { readonly prompt: string };
  PreToolUse: ToolCall;
  PreSkillShellCommand: ToolCall;
  PostToolUse: ToolCall & { readonly response: Readonly<Record<string, unknown>> };
  PostToolUseFailure: ToolCall & { readonly error: string };
  PostModelSwitch: { readonly toModel: string };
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
