import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Payloads, readReply } from "../../clients/claude/play.ts";
import { variablesForFolder } from "../../clients/index.ts";
import { Failure } from "../../system/errors.ts";
import { selfInvocation } from "../../system/self.ts";
import { paint, print } from "../kit/output.ts";

/** A throwaway project in which a story plays Claude Code's part against the real hooks. No planted command is run. */
export class Stage {
  readonly project: string;
  readonly #env: Record<string, string | undefined>;
  readonly #program: readonly string[];
  readonly #payloads: Payloads;
  /** What did not go as the story says. */
  readonly faults: string[] = [];

  constructor(home: string, program: readonly string[] = selfInvocation()) {
    this.#program = program;
    this.project = join(home, "project");
    this.#payloads = new Payloads(this.project);
    const { PATH, SystemRoot } = process.env;
    const temporary = join(home, "tmp");
    this.#env = {
      PATH,
      SystemRoot,
      HOME: home,
      USERPROFILE: home,
      TMPDIR: temporary,
      TEMP: temporary,
      GIT_CEILING_DIRECTORIES: home,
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
    return this.#run([...this.#program, ...args], input);
  }

  /** Sends one event and returns all that the hook says, with its decision in front. */
  #hook(payload: string): string {
    const { decision, forModel, forUser } = readReply(this.fable(["hook"], payload));
    return [decision && `BLOCKED ${decision.reason}`, forModel, forUser].filter(Boolean).join("\n");
  }

  start(): void {
    this.#hook(this.#payloads.start("startup"));
  }

  /** What the agent is told after a compaction. */
  compact(): string {
    this.#hook(this.#payloads.compacting());
    return this.#hook(this.#payloads.start("compact"));
  }

  prompt(prompt: string): void {
    this.tell("user", prompt);
    this.#hook(this.#payloads.prompt(prompt));
  }

  edit(path: string, content: string): void {
    this.write(path, content);
    this.#hook(this.#payloads.written(join(this.project, path), content));
  }

  propose(command: string): string {
    return this.#hook(this.#payloads.proposed(command));
  }

  /** Reports how a command ended. */
  report(command: string, exitCode: number, output: string): string {
    return this.#hook(this.#payloads.ended(command, exitCode, output));
  }

  stop(message: string, again = false): string {
    this.tell("agent", `"${message}"`);
    return this.#hook(this.#payloads.stop(message, again));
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

  #run(argv: string[], input = ""): string {
    const env = { ...this.#env, ...variablesForFolder(this.project) };
    const run = Bun.spawnSync(argv, { cwd: this.project, env, stdin: Buffer.from(input), timeout: 60_000 });
    if (!run.success) throw new Failure(`${argv.join(" ")} failed: ${run.stderr}`);
    return run.stdout.toString().trim();
  }
}
