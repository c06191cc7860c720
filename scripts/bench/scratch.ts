import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** By name, what makes a payload for a session. */
type Calls = Record<string, (session: string) => string>;

interface Run {
  readonly stdout: string;
  readonly stderr: string;
  /** With that of its children. */
  readonly cpuMilliseconds: number;
}

/** A throwaway home with a git project in it, and an environment built from scratch. */
export class Scratch {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "fable-scratch-")));
  readonly project = join(this.home, "project");
  readonly env = {
    PATH: process.env.PATH,
    HOME: this.home,
    TMPDIR: join(this.home, "tmp"),
    CLAUDE_PROJECT_DIR: this.project,
  };

  constructor(files: Iterable<readonly [path: string, content: string]>) {
    mkdirSync(this.env.TMPDIR);
    this.write("../.gitconfig", "[user]\nname = Scratch\nemail = scratch@example.com\n[gc]\nauto = 0\n");
    for (const [path, content] of files) this.write(path, content);
    for (const args of [
      ["init", "-q"],
      ["add", "-A"],
      ["commit", "-qm", "start"],
    ])
      this.run(["git", ...args]);
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.project, path)), { recursive: true });
    writeFileSync(join(this.project, path), content);
  }

  run(argv: readonly string[], input = "", env: Record<string, string> = {}): Run {
    const run = Bun.spawnSync([...argv], {
      cwd: this.project,
      env: { ...this.env, ...env },
      stdin: Buffer.from(input),
    });
    if (!run.success) throw new Error(`${argv.join(" ")} failed: ${run.stderr}`);
    const cpuMilliseconds = Number(run.resourceUsage.cpuTime.total) / 1000;
    return { stdout: run.stdout.toString(), stderr: run.stderr.toString(), cpuMilliseconds };
  }

  /** A hook payload of this project, with fresh ids. */
  payload(session: string, event: string, fields: object = {}): string {
    const ids = { session_id: session, prompt_id: crypto.randomUUID(), tool_use_id: `toolu_${crypto.randomUUID()}` };
    const places = { cwd: this.project, transcript_path: join(this.home, `${session}.jsonl`) };
    return JSON.stringify({ ...ids, ...places, permission_mode: "default", hook_event_name: event, ...fields });
  }

  /** Payloads for before and after a command. */
  commandCalls(label: string, command: string, stdout = "3f2a1c9 start\napp.ts\n"): Calls {
    return this.#calls(
      label,
      { tool_name: "Bash", tool_input: { command } },
      { stdout, stderr: "", interrupted: false },
    );
  }

  /** The payloads that a session sends most. */
  ordinaryCalls(): Calls {
    const edit = { file_path: join(this.project, "src/app.ts"), old_string: "1", new_string: "2" };
    return {
      ...this.commandCalls("command", "git log --oneline -5 && ls -la src | head -20"),
      ...this.#calls("MCP tool", { tool_name: "mcp__browser__navigate", tool_input: { url: "/login" } }, {}),
      ...this.#calls("edit", { tool_name: "Edit", tool_input: edit }, {}),
    };
  }

  #calls(label: string, call: object, tool_response: object): Calls {
    return {
      [`PreToolUse, ${label}`]: (session) => this.payload(session, "PreToolUse", call),
      [`PostToolUse, ${label}`]: (session) => this.payload(session, "PostToolUse", { ...call, tool_response }),
    };
  }

  [Symbol.dispose](): void {
    rmSync(this.home, { recursive: true, force: true });
  }
}

/** A project in which every rule has something to look at. */
export const BUSY_PROJECT: readonly (readonly [string, string])[] = [
  ["src/app.ts", "export const app = 1;\n"],
  [
    ".fable/LEDGER.md",
    "- [ ] 1. Parse the header -- acceptance: `npm test`\n- [ ] 2. Write the docs -- acceptance: `make docs`\n",
  ],
  [
    ".fable/config.jsonc",
    '{ "checks": { "test": "npm test" }, "rules": { "self-review": "block" }, "guard": { "deny": ["npm publish"] } }\n',
  ],
];
