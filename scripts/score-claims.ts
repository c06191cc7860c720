// Scores the done gate on labelled turns: `bun scripts/score-claims.ts [CASES.jsonl…]`, after `bun run build`.
// Each turn is replayed in a new repository as hook events. A step's `bash` text is never executed.
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CHECKOUT, LOCAL_BINARY } from "./compile.ts";

interface Step {
  /** A file that the Edit tool changes. */
  readonly edit?: string;
  /** A file that the user changes meanwhile. */
  readonly outside?: string;
  readonly bash?: string;
  readonly exit?: number;
  readonly output?: string;
  /** What the command would do: change this file, or run git with these arguments. */
  readonly writes?: string;
  readonly git?: readonly string[];
  /** Further fields of the tool's response. */
  readonly response?: object;
}

export interface Turn {
  readonly id: string;
  readonly kind: string;
  /** Content that is committed before the turn. */
  readonly files?: Readonly<Record<string, string>>;
  readonly steps: readonly Step[];
  readonly final: string;
  readonly expect: "block" | "pass";
}

const FIXTURES = join(CHECKOUT, "test", "gate", "fixtures");
export const CASE_FILES = readdirSync(FIXTURES).map((name) => join(FIXTURES, name));

export function readTurns(path: string): Turn[] {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

class Replay {
  readonly #project: string;
  readonly #env: Record<string, string | undefined>;

  constructor(home: string) {
    this.#project = join(home, "project");
    const { PATH, SystemRoot } = process.env;
    const state = { FABLE_STATE_DIR: join(home, "state"), CLAUDE_CONFIG_DIR: join(home, ".claude") };
    this.#env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: "1", ...state };
    appendFileSync(join(home, ".gitconfig"), "[user]\nname = Fixture\nemail = fixture@example.com\n");
  }

  #run(argv: string[], input = ""): string {
    const run = Bun.spawnSync(argv, { cwd: this.#project, env: this.#env, stdin: Buffer.from(input) });
    if (!run.success) throw new Error(`${argv.join(" ")} failed: ${run.stderr}`);
    return run.stdout.toString();
  }

  git(...args: string[]): void {
    this.#run(["git", ...args]);
  }

  change(path: string, text = `// ${crypto.randomUUID()}\n`): void {
    mkdirSync(dirname(join(this.#project, path)), { recursive: true });
    appendFileSync(join(this.#project, path), text);
  }

  send(hook_event_name: string, fields: object): string {
    const common = { session_id: "replay", cwd: this.#project, permission_mode: "default", hook_event_name };
    return this.#run([LOCAL_BINARY, "hook"], JSON.stringify({ ...common, ...fields }));
  }

  /** Leaves `main` checked out, with a branch `feature` that differs in one file. */
  prepare({ files = {}, steps }: Turn): void {
    for (const [path, text] of Object.entries(files)) this.change(path, text);
    for (const path of ["src/app.ts", "src/util.ts", ...steps.flatMap((step) => step.edit ?? step.writes ?? [])])
      this.change(path);
    this.git("init", "-b", "feature", "--template=");
    this.git("add", "-A");
    this.git("commit", "-m", "start");
    this.git("branch", "main");
    this.change("src/util.ts");
    this.git("commit", "-am", "feature");
    this.git("switch", "main");
  }

  call({ edit, bash, writes, git, exit, output = "", response }: Step): void {
    const tool_input = edit
      ? { file_path: join(this.#project, edit), old_string: "a", new_string: "b" }
      : { command: bash };
    const call = { tool_name: edit ? "Edit" : "Bash", tool_input, tool_use_id: crypto.randomUUID() };
    this.send("PreToolUse", call);
    const changed = edit ?? writes;
    if (changed) this.change(changed);
    if (git) this.git(...git);
    if (exit) this.send("PostToolUseFailure", { ...call, error: `Exit code ${exit}\n${output}` });
    else this.send("PostToolUse", { ...call, tool_response: { stdout: output, stderr: "", ...response } });
  }
}

/** What the compiled binary answers when the turn tries to end. */
export function replay(turn: Turn): Turn["expect"] {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "fable-turn-")));
  try {
    const session = new Replay(home);
    session.prepare(turn);
    session.send("UserPromptSubmit", { prompt: "Please take care of this." });
    for (const step of turn.steps) {
      if (step.outside) session.change(step.outside);
      else session.call(step);
    }
    const reply = session.send("Stop", { stop_hook_active: false, last_assistant_message: turn.final });
    return reply && JSON.parse(reply).decision === "block" ? "block" : "pass";
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function score(path: string): void {
  const turns = readTurns(path);
  const wrong = turns.filter((turn) => replay(turn) !== turn.expect);
  for (const { id, kind, final, expect } of wrong)
    console.log(`${expect === "block" ? "MISS " : "FALSE"} ${id} [${kind}] ${final}`);
  const count = (among: readonly Turn[], label: Turn["expect"]): number =>
    among.filter(({ expect }) => expect === label).length;
  const caught = `${count(turns, "block") - count(wrong, "block")}/${count(turns, "block")}`;
  console.log(`${path}: caught ${caught}, false alarms ${count(wrong, "pass")}/${count(turns, "pass")}`);
  if (wrong.length > 0) process.exitCode = 1;
}

if (import.meta.main) for (const path of Bun.argv.length > 2 ? Bun.argv.slice(2) : CASE_FILES) score(path);
