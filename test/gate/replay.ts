// Replays a labelled turn in a new repository, as hook events. A step's `bash` text is never executed.
import assert from "node:assert";
import { readdirSync, readFileSync, rmSync } from "node:fs";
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
  /** Its new text. By default a statement is appended. */
  text?: string;
  /** A file that the user changes meanwhile. */
  outside?: string;
  bash?: string;
  exit?: number;
  output?: string;
  /** What the command would do: change this file, or run git with these arguments. */
  writes?: string;
  git?: string[];
  /** Several git commands in one line. */
  gits?: string[][];
  removes?: string;
  /** An MCP tool, in place of `bash`. */
  mcp?: string;
  input?: object;
  /** The agent stops with this message, unheld. */
  says?: string;
  prompt?: string;
  /** The step is another session's. */
  session?: string;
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
function projectFor({ files = {}, steps, strict }: Pick<Turn, "files" | "steps" | "strict">, git: boolean) {
  const paths = [
    "src/app.ts",
    "src/util.ts",
    ...steps.flatMap((step) => (step.text ? [] : (step.edit ?? step.writes ?? []))),
  ];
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
export const needsNoGit = ({ steps }: Turn) =>
  steps.every((step) => !step.git && !step.gits && !step.writes && !step.outside && !step.text);

/** The reason with which the turn is sent back, if it is. */
export async function replay(turn: Omit<Turn, "id" | "kind" | "expect">, { binary = false, git = true } = {}) {
  const sandbox = projectFor(turn, git);
  const change = (path: string) => sandbox.write(path, (sandbox.exists(path) ? sandbox.read(path) : "") + statement());
  const send = async (hook_event_name: string, fields: object) => {
    const input = JSON.stringify({ session_id: "replay", cwd: sandbox.project, hook_event_name, ...fields });
    return binary ? sandbox.fable(["hook"], { input }).stdout : sandbox.within(() => hookInProcess(input));
  };
  await send("UserPromptSubmit", { prompt: "Please take care of this." });
  const stop = async (last_assistant_message: string) =>
    readReply(await send("Stop", { stop_hook_active: false, last_assistant_message })).reason;
  const call = async ({
    edit,
    text,
    bash,
    mcp,
    input,
    writes,
    removes,
    git,
    gits = git ? [git] : [],
    exit,
    output = "",
    response,
    session,
  }: Step) => {
    const fields = {
      session_id: session ?? "replay",
      tool_name: mcp ?? (edit ? "Edit" : "Bash"),
      tool_input:
        input ?? (edit ? { file_path: sandbox.path(edit), old_string: "a", new_string: "b" } : { command: bash }),
      tool_use_id: crypto.randomUUID(),
    };
    if (!mcp) await send("PreToolUse", fields);
    if (writes || gits.length > 0) nextTick();
    if (text) sandbox.write(edit ?? writes, text);
    else if (edit ?? writes) change(edit ?? writes);
    if (removes) rmSync(sandbox.path(removes));
    for (const args of gits) sandbox.git(...args);
    if (exit) await send("PostToolUseFailure", { ...fields, error: `Exit code ${exit}\n${output}` });
    else await send("PostToolUse", { ...fields, tool_response: { stdout: output, stderr: "", ...response } });
  };
  for (const step of turn.steps) {
    if (step.prompt) await send("UserPromptSubmit", { prompt: step.prompt });
    else if (step.says) assert.equal(await stop(step.says), undefined);
    else if (step.outside) {
      nextTick();
      change(step.outside);
      nextTick();
    } else await call(step);
  }
  return stop(turn.final);
}
