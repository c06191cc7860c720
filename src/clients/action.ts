// What a tool call does, in fable's words. Each client translates its own tools into these.

/** How a command line ended, as far as the client lets on. */
export interface ShellResult {
  readonly ending: "exited" | "timeout" | "interrupted" | "background";
  /** Undefined while it runs, and whenever the client does not tell. */
  readonly exitCode: number | undefined;
  /** Whether the client showed the agent a failure. Some do not when a final grep, diff or test exits 1. */
  readonly reportedAsFailure: boolean;
  readonly taskId: string | undefined;
  /** Empty unless the client lists them. */
  readonly changedFiles: readonly string[];
  /** Both streams. For long output this reads the end from disk, where a runner's summary is. */
  output(): string;
}

export interface ShellCall {
  readonly text: string;
  readonly dialect: "bash" | "powershell";
}

export interface ShellAction extends ShellCall {
  readonly kind: "shell";
  /** Absent before the call. */
  readonly result?: ShellResult;
}

/** A file's text now and as an edit would leave it, both with plain line ends. */
export interface ProposedText {
  readonly before: string;
  readonly after: string;
  /** A change could not be placed in the file, so its two sides were appended to `before` and `after`. */
  readonly isGuess: boolean;
}

export interface EditedFile {
  /** Absolute, with symlinks unresolved. */
  readonly path: string;
  /** Known only after the call. */
  readonly isNew: boolean;
  /** Known only after the call, and only if the client tells. */
  readonly earlierText: string | undefined;
  proposed(currentText: string): ProposedText;
}

interface EditAction {
  readonly kind: "edit";
  /** A list, because one patch can change several files. */
  readonly files: readonly EditedFile[];
}

export interface ModelRequest {
  readonly model: string;
  readonly by: "parameter" | "agent file" | "script";
  /** The agent's or the script's file. */
  readonly path?: string;
}

/** A request to start an agent, or a script of agents. */
export interface Spawn {
  readonly kind: "agent" | "fork" | "workflow";
  /** The length of the instructions written for this call. A saved workflow brings its own, which do not count. */
  readonly briefLength: number;
  readonly models: readonly ModelRequest[];
}

interface AgentAction {
  readonly kind: "agent";
  /** Set after a call that did start one. */
  readonly started?: { readonly agentId: string; readonly isRunning: boolean };
  /** Reads the agent and workflow files that the call names. */
  spawn(project: { readonly cwd: string; readonly root: string; readonly gitRoot?: string }): Promise<Spawn>;
}

/** Text that comes back to a session as a prompt: scheduled, or sent to another agent. */
interface MessageAction {
  readonly kind: "message";
  readonly text: string;
}

/** Any other tool. Of these, hooks are registered only for the tools of MCP servers. */
export interface OtherAction {
  readonly kind: "other";
  /** Undefined for a tool of the client's own. */
  readonly server: string | undefined;
  /** As the server names it. */
  readonly tool: string;
  /** As the server defines them. */
  readonly arguments: Readonly<Record<string, unknown>>;
}

export type Action = ShellAction | EditAction | AgentAction | MessageAction | OtherAction;
export type ActionKind = Action["kind"];

/** The command line or the paths that a call is about. */
export function subjectsOf(action: Action): string[] {
  if (action.kind === "shell") return [action.text];
  return action.kind === "edit" ? action.files.map(({ path }) => path) : [];
}
