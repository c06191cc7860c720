import type { ShellResult } from "../../clients/action.ts";
import type { HookEvent } from "../../clients/event.ts";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import type { Place } from "../../project/rule.ts";
import { defineStream, projectJournal } from "../../project/state/journal.ts";
import type { PlainCall } from "../../shell/plain/calls.ts";
import { flag, type Infer, listOf, object, oneOf, optional, text } from "../../system/shape.ts";
import { commandKey, lineKey } from "../quick.ts";

const MOST_KEYS = 200;

/** In a session's journal: every command line that an agent ran, and the MCP calls that act like one. Its text is not kept. */
export const commandLines = defineStream(
  "commands",
  object({
    key: text,
    agent: optional(text),
    /** Where the shell stood afterwards. */
    cwd: text,
    /** The files and folders that it is known to have written, as absolute paths. */
    wrote: listOf(text),
    /** Those among them that it did not name, and that only the client saw change. */
    observed: optional(listOf(text)),
    /** It ran something that is not known to be read-only, and may have written any file. */
    opaque: flag,
    /** It left no receipt, but may have put the project's code to work. */
    tries: optional(flag),
    /** It held such a command, but is no try: it also left a receipt, or did not run to its end. */
    mayTry: optional(flag),
    /** All that it may have written is a formatter's work. */
    formats: optional(flag),
    /** Names its error, if it failed. */
    failure: optional(text),
    /** It failed before it got to any code: the folder, the command or an option was wrong. */
    neverStarted: optional(flag),
    /** The other working trees in which it ran a check, and which hold those receipts. */
    checkedIn: optional(listOf(text)),
    /** How its `git push` ended. */
    push: optional(oneOf("passed", "failed", "unknown")),
  }),
);

/** In the journal of a working tree that has a `.fable/`: how commands ended, by key, for cards' acceptance commands. */
export const commandEndings = defineStream("endings", object({ keys: listOf(text), passed: flag }));

/** What is known of a line beyond its text. */
type LineFacts = Omit<Infer<typeof commandLines.shape>, "key" | "agent" | "cwd">;

/** Records a line that has run, for the quick path and the rules alike. */
export function recordCommand(
  { action, agentId }: HookEvent<"PostToolUse" | "PostToolUseFailure">,
  calls: readonly PlainCall[],
  facts: LineFacts,
  { project, journal }: Place,
): void {
  if (action.kind !== "shell" || !action.result) return;
  recordEnding(action.text, calls, action.result, project);
  journal.append(commandLines, { key: lineKey(action.text), agent: agentId, cwd: project.cwd, ...facts });
}

function recordEnding(line: string, calls: readonly PlainCall[], result: ShellResult, project: Project): void {
  if (!project.fableDirectory || result.ending !== "exited") return;
  const passed = result.exitCode === 0;
  // When `a || b` or `if a; then b; fi` passes, b may not have run.
  const ran = calls.filter((call) => call.decidesStatus && !(passed && (call.afterFailure || call.inBranch)));
  const keys = ran.map(commandKey);
  // When `a && b` fails, that says nothing certain of either.
  const known = passed || keys.length === 1 ? keys.slice(0, MOST_KEYS) : [];
  projectJournal(project.gitRoot ?? project.root).append(commandEndings, { keys: [lineKey(line), ...known], passed });
}

/** Whether one of the project's declared checks names this program. */
export function mayBeDeclared(program: string, { checks }: Config): boolean {
  const isNamed = (word: string): boolean => word === program || word.startsWith(`${program}.`);
  const names = (line: string): boolean => line.includes(program) && line.split(/[\s/\\;&|"']+/).some(isNamed);
  return program !== "" && Object.values(checks).some(names);
}
