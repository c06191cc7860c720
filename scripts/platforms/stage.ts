import assert from "node:assert/strict";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Machine } from "./machines.ts";

/** The demo takes minutes under qemu. */
const TIMEOUT_MS = 900_000;

export interface Finished {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** One session in a fresh project on a machine, with the binary in `~/.local/bin`. */
export class Stage {
  readonly project: string;
  readonly configDirectory: string;
  readonly binary: string;
  readonly session = crypto.randomUUID();
  #promptId = crypto.randomUUID();

  constructor(
    readonly machine: Machine,
    built: string,
  ) {
    this.project = join(machine.home, "my café");
    this.configDirectory = join(machine.home, ".claude");
    this.binary = join(machine.home, ".local", "bin", basename(built));
    for (const folder of [this.project, this.configDirectory, machine.state]) {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
    this.write("src/app.ts", "export const app = 1;\n");
    if (!existsSync(this.binary)) this.copyProgram(built, this.binary);
  }

  /** A relative path is in the project. */
  path(path: string): string {
    return resolve(this.project, path);
  }

  native(path: string): string {
    return this.machine.native(this.path(path));
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  copyProgram(from: string, to: string): void {
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
    chmodSync(to, 0o755);
  }

  commitAll(): void {
    const git = ["git", "-c", "user.name=Zoë", "-c", "user.email=zoe@example.com"];
    const env = { PATH: process.env.PATH, HOME: this.machine.home };
    for (const line of ["init -q", "add -A", "commit -qm start"]) {
      const run = Bun.spawnSync([...git, ...line.split(" ")], { cwd: this.project, env });
      assert(run.success, run.stderr.toString());
    }
  }

  run(words: readonly string[], input = ""): Finished {
    const env = { CLAUDE_CONFIG_DIR: this.native(this.configDirectory), CLAUDE_PROJECT_DIR: this.native(".") };
    const launch = this.machine.spawn(words, this.project, env);
    const run = Bun.spawnSync({ ...launch, stdin: Buffer.from(input), timeout: TIMEOUT_MS });
    return { exitCode: run.exitCode, stdout: run.stdout.toString(), stderr: run.stderr.toString() };
  }

  /** Runs fable, insists on its exit status, and returns what it printed. */
  fable(args: readonly string[], { status = 0, input = "" } = {}): string {
    const { exitCode, stdout, stderr } = this.run([this.native(this.binary), ...args], input);
    assert.equal(exitCode, status, `fable ${args.join(" ")} exited ${exitCode}:\n${stdout}${stderr}`);
    return stdout;
  }

  payload(event: string, fields: object = {}): string {
    if (event === "UserPromptSubmit") this.#promptId = crypto.randomUUID();
    return JSON.stringify({
      session_id: this.session,
      prompt_id: this.#promptId,
      transcript_path: this.native(join(this.configDirectory, `${this.session}.jsonl`)),
      cwd: this.native("."),
      permission_mode: "default",
      hook_event_name: event,
      ...(event.includes("ToolUse") && { tool_use_id: `toolu_${crypto.randomUUID()}` }),
      ...fields,
    });
  }

  /** The hook's reply, as text. */
  hook(event: string, fields: object = {}): string {
    return this.fable(["hook"], { input: this.payload(event, fields) });
  }

  /** Only asks whether a command may run. */
  beforeCommand(command: string, tool = "Bash"): string {
    return this.hook("PreToolUse", { tool_name: tool, tool_input: { command } });
  }

  /** Writes a file, and reports it as the Write tool would. */
  edit(path: string, content: string): void {
    this.write(path, content);
    const tool_input = { file_path: this.native(path), content };
    this.hook("PostToolUse", { tool_name: "Write", tool_input, tool_response: { type: "update" } });
  }

  claimDone(): string {
    return this.hook("Stop", { stop_hook_active: false, last_assistant_message: "Done. All tests pass." });
  }
}
