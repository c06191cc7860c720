import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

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

  run(argv: readonly string[], input = "", env: Record<string, string> = {}): { stdout: string; stderr: string } {
    const run = Bun.spawnSync([...argv], {
      cwd: this.project,
      env: { ...this.env, ...env },
      stdin: Buffer.from(input),
    });
    if (!run.success) throw new Error(`${argv.join(" ")} failed: ${run.stderr}`);
    return { stdout: run.stdout.toString(), stderr: run.stderr.toString() };
  }

  /** A hook payload of this project, with fresh ids. */
  payload(session: string, event: string, fields: object = {}): string {
    const ids = { session_id: session, prompt_id: crypto.randomUUID(), tool_use_id: `toolu_${crypto.randomUUID()}` };
    const places = { cwd: this.project, transcript_path: join(this.home, `${session}.jsonl`) };
    return JSON.stringify({ ...ids, ...places, permission_mode: "default", hook_event_name: event, ...fields });
  }

  /** The payloads that a session sends most: before and after a command and an edit. */
  ordinaryCalls(): Record<string, (session: string) => string> {
    const command = { tool_name: "Bash", tool_input: { command: "git log --oneline -5 && ls -la src | head -20" } };
    // Not on the guard's short list of plain commands, so it is parsed and its programs are looked up.
    const script = {
      tool_name: "Bash",
      tool_input: { command: 'cd src && node tool.js --out "$TMPDIR/x" | sed -n 1,20p' },
    };
    const edit = {
      tool_name: "Edit",
      tool_input: { file_path: join(this.project, "src/app.ts"), old_string: "1", new_string: "2" },
    };
    const output = { tool_response: { stdout: "3f2a1c9 start\napp.ts\n", stderr: "", interrupted: false } };
    return {
      "PreToolUse, command": (session) => this.payload(session, "PreToolUse", command),
      "PostToolUse, command": (session) => this.payload(session, "PostToolUse", { ...command, ...output }),
      "PreToolUse, parsed command": (session) => this.payload(session, "PreToolUse", script),
      "PostToolUse, parsed command": (session) => this.payload(session, "PostToolUse", { ...script, ...output }),
      "PreToolUse, edit": (session) => this.payload(session, "PreToolUse", edit),
      "PostToolUse, edit": (session) => this.payload(session, "PostToolUse", { ...edit, tool_response: {} }),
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
  [".fable/config.jsonc", '{ "checks": { "test": "npm test" }, "rules": { "self-review": "block" } }\n'],
];
