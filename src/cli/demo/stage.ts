import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readReply } from "../../clients/claude/reply.ts";
import { Failure } from "../../system/errors.ts";
import { selfInvocation } from "../../system/self.ts";
import { paint, print } from "../kit/output.ts";

/** A throwaway project in which a story plays Claude Code's part against the real hooks. No planted command is run. */
export class Stage {
  readonly project: string;
  readonly #env: Record<string, string | undefined>;
  #calls = 0;
  /** What did not go as the story says. */
  readonly faults: string[] = [];

  constructor(home: string) {
    this.project = join(home, "project");
    const { PATH, SystemRoot } = process.env;
    const temporary = join(home, "tmp");
    this.#env = {
      PATH,
      SystemRoot,
      HOME: home,
      USERPROFILE: home,
      TMPDIR: temporary,
      TEMP: temporary,
      GIT_CONFIG_NOSYSTEM: "1",
    };
    this.write("../.gitconfig", "[user]\nname = Demo\nemail = demo@example.com\n");
    this.write("src/parser.js", "export const parse = (text) => text.split(',');\n");
    this.write("package.json", '{ "scripts": { "test": "node --test" } }\n');
    if (!Bun.which("git")) return;
    for (const args of [
      ["init", "-q"],
      ["add", "-A"],
      ["commit", "-qm", "Start"],
    ])
      this.#run(["git", ...args]);
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.project, path)), { recursive: true });
    writeFileSync(join(this.project, path), content);
  }

  fable(args: readonly string[], input = ""): string {
    return this.#run([...selfInvocation(), ...args], input);
  }

  /** Sends one event and returns all that the hook says, with its decision in front. */
  hook(event: string, fields: object = {}): string {
    const payload = {
      session_id: "demo",
      cwd: this.project,
      permission_mode: "default",
      hook_event_name: event,
      ...fields,
    };
    const { decision, forModel, forUser } = readReply(this.fable(["hook"], JSON.stringify(payload)));
    return [decision && `BLOCKED ${decision.reason}`, forModel, forUser].filter(Boolean).join("\n");
  }

  prompt(prompt: string): void {
    this.tell("user", prompt);
    this.hook("UserPromptSubmit", { prompt });
  }

  edit(path: string, content: string): void {
    this.write(path, content);
    this.hook("PostToolUse", {
      ...this.#call("Write", { file_path: join(this.project, path), content }),
      tool_response: {},
    });
  }

  propose(command: string): string {
    return this.hook("PreToolUse", this.#call("Bash", { command }));
  }

  /** Reports how a command ended. */
  report(command: string, exitCode: number, output: string): string {
    const call = this.#call("Bash", { command });
    if (exitCode === 0) return this.hook("PostToolUse", { ...call, tool_response: { stdout: output } });
    return this.hook("PostToolUseFailure", { ...call, error: `Exit code ${exitCode}\n${output}` });
  }

  stop(message: string, again = false): string {
    this.tell("agent", `"${message}"`);
    return this.hook("Stop", { stop_hook_active: again, last_assistant_message: message, background_tasks: [] });
  }

  tell(speaker: string, text: string, colour = (plain: string): string => plain): void {
    const lines = Bun.wrapAnsi(text, 100).split("\n").filter(Boolean);
    print(`   ${paint.dim(speaker.padEnd(7))}${lines.map(colour).join(`\n${" ".repeat(10)}`)}`);
  }

  /** Shows what fable said, which must hold each of some phrases. With none, it must have said nothing. */
  expect(said: string, ...phrases: string[]): void {
    const absent = phrases.filter((phrase) => !said.includes(phrase));
    this.tell("fable", said.replace(/^(BLOCKED )?fable /gm, "$1") || "(silent)", said ? paint.warn : paint.good);
    if (absent.length > 0) this.faults.push(`fable should have said: ${absent.join(", ")}`);
    if (phrases.length === 0 && said) this.faults.push("fable should have been silent");
  }

  #call(tool: string, input: object): object {
    return { tool_name: tool, tool_input: input, tool_use_id: `call-${++this.#calls}` };
  }

  #run(argv: string[], input = ""): string {
    const env = { ...this.#env, CLAUDE_PROJECT_DIR: this.project };
    const run = Bun.spawnSync(argv, { cwd: this.project, env, stdin: Buffer.from(input), timeout: 60_000 });
    if (!run.success) throw new Failure(`${argv.join(" ")} failed: ${run.stderr}`);
    return run.stdout.toString().trim();
  }
}
