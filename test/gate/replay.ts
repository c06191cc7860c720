// Replays a labelled turn in a new repository, as hook events. A step's `bash` text is never executed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CLIENT } from "../../src/clients/index.ts";
import { replyTo } from "../../src/hooks/runner.ts";
import { findProject } from "../../src/project/project.ts";
import { sessionJournal } from "../../src/project/state/journal.ts";
import { hookCalls } from "../../src/project/state/streams.ts";
import { Sandbox } from "../support/sandbox.ts";
import { readReply } from "../support/session.ts";

interface Step {
  /** A file that the Edit tool changes. */
  edit?: string;
  /** A file that the user changes meanwhile. */
  outside?: string;
  bash?: string;
  exit?: number;
  output?: string;
  /** What the command would do: change this file, or run git with these arguments. */
  writes?: string;
  git?: string[];
  /** Further fields of the tool's response. */
  response?: object;
}

export interface Turn {
  id: string;
  kind: string;
  /** Content that is committed before the turn. */
  files?: Record<string, string>;
  /** Replayed under `gate.strict`. */
  strict?: boolean;
  steps: Step[];
  final: string;
  expect: "block" | "pass";
}

const FIXTURES = join(import.meta.dir, "fixtures");

export function readTurns(pattern = /^claims.*\.jsonl$/): Turn[] {
  return readdirSync(FIXTURES)
    .filter((name) => pattern.test(name))
    .flatMap((name) => readFileSync(join(FIXTURES, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
}

/** Program logic in any language, as a comment would not be. */
const statement = () => `step_${crypto.randomUUID().slice(0, 8)}();\n`;

/** File times lag by up to a tick of the system's timer, which calls in one process would outrun. */
const nextTick = () => Bun.sleepSync(20);

/** Leaves `main` checked out. For a turn that uses git, a branch `feature` differs from it in one file. */
function projectFor({ files = {}, steps, strict }: Turn, git: boolean) {
  const paths = ["src/app.ts", "src/util.ts", ...steps.flatMap((step) => step.edit ?? step.writes ?? [])];
  const changed = Object.fromEntries(paths.map((path) => [path, (files[path] ?? "") + statement()]));
  const sandbox = new Sandbox({ files: { ...files, ...changed }, git });
  if (!git) sandbox.env.PATH = sandbox.tmp;
  if (strict) sandbox.env.FABLE_STRICT = "1";
  if (steps.some(({ git }) => git?.some((word) => word.includes("feature")))) {
    sandbox.git("switch", "-c", "feature");
    sandbox.write("src/util.ts", statement());
    sandbox.git("commit", "-am", "feature");
    sandbox.git("switch", "main");
  }
  return sandbox;
}

function hookInProcess(payload: string) {
  const event = DEFAULT_CLIENT.read(payload);
  const [project, journal] = [findProject(event.cwd), sessionJournal(event.sessionId)];
  journal.append(hookCalls, { event: event.name, digest: crypto.randomUUID(), via: "", pid: 0, root: project.root });
  return replyTo(event, { project, journal });
}

/** Whether all of a turn's changes are in the journal of edits, which stands in for git at a tenth of the cost. */
export const needsNoGit = ({ steps }: Turn) => steps.every((step) => !step.git && !step.writes && !step.outside);

/** The reason with which the turn is sent back, if it is. */
export async function replay(turn: Turn, { binary = false, git = true } = {}) {
  const sandbox = projectFor(turn, git);
  const change = (path: string) => sandbox.write(path, (sandbox.exists(path) ? sandbox.read(path) : "") + statement());
  const send = async (hook_event_name: string, fields: object) => {
    const input = JSON.stringify({ session_id: "replay", cwd: sandbox.project, hook_event_name, ...fields });
    return binary ? sandbox.fable(["hook"], { input }).stdout : sandbox.within(() => hookInProcess(input));
  };
  await send("UserPromptSubmit", { prompt: "Please take care of this." });
  for (const { edit, outside, bash, writes, git, exit, output = "", response } of turn.steps) {
    if (outside) {
      nextTick();
      change(outside);
      nextTick();
      continue;
    }
    const tool_input = edit ? { file_path: sandbox.path(edit), old_string: "a", new_string: "b" } : { command: bash };
    const call = { tool_name: edit ? "Edit" : "Bash", tool_input, tool_use_id: crypto.randomUUID() };
    await send("PreToolUse", call);
    if (writes) nextTick();
    if (edit ?? writes) change(edit ?? writes);
    if (git) sandbox.git(...git);
    if (exit) await send("PostToolUseFailure", { ...call, error: `Exit code ${exit}\n${output}` });
    else await send("PostToolUse", { ...call, tool_response: { stdout: output, stderr: "", ...response } });
  }
  const { reason } = readReply(await send("Stop", { stop_hook_active: false, last_assistant_message: turn.final }));
  return reason;
}
