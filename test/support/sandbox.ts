import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { LOCAL_BINARY } from "../../scripts/compile.ts";
import { CLOCK_TICK_MS } from "../../src/system/clock.ts";
import { removeFolder } from "../../src/system/temporaries.ts";

export const FABLE = LOCAL_BINARY;

const SYSTEM_PATH = [dirname(process.execPath), dirname(Bun.which("git")), "/usr/bin", "/bin"];
const SYSTEM_TMP = tmpdir();
const GIT_CONFIG =
  "[user]\nname = Fixture\nemail = fixture@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n";
const open = new Set<Sandbox>();

export function removeSandboxes({ shared = false } = {}) {
  for (const sandbox of open) {
    if (sandbox.shared && !shared) continue;
    removeFolder(sandbox.root);
    open.delete(sandbox);
  }
}

let blank: Sandbox | undefined;

/** A new `.git` without the sample hooks. Copying it is several times quicker than `git init`. */
function blankRepository() {
  if (!blank?.exists(".git")) {
    blank = new Sandbox({ files: { "template/info/exclude": "" }, git: false, shared: true });
    mkdirSync(blank.path("template/hooks"));
    blank.git("init", "-q", "-b", "main", "--template", "template");
  }
  return blank.path(".git");
}

interface Options {
  /** Written into the project and, with git, committed. */
  files?: Record<string, string | Uint8Array>;
  git?: boolean;
  /** Outlives its test, for a table that only reads it. */
  shared?: boolean;
}

interface RunOptions {
  cwd?: string;
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
}

function finished(exitCode: number, stdout: string, stderr: string) {
  return { exitCode, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** A throwaway home and project, with an environment built from scratch. Removed after the test. */
export class Sandbox {
  root = realpathSync(mkdtempSync(join(SYSTEM_TMP, "fable-test-")));
  home = join(this.root, "home");
  project = join(this.home, "project");
  configDir = join(this.home, ".claude");
  state = join(this.home, ".local", "state", "fable");
  tmp = join(this.root, "tmp");
  shared: boolean;
  #isAgentAtWork = false;
  #lastActedAt = { user: -Infinity, agent: -Infinity };
  env: Record<string, string | undefined> = {
    PATH: [dirname(FABLE), ...SYSTEM_PATH].join(delimiter),
    HOME: this.home,
    CLAUDE_CONFIG_DIR: this.configDir,
    TMPDIR: this.tmp,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: this.root,
    ...(process.platform === "win32" && {
      USERPROFILE: this.home,
      TEMP: this.tmp,
      FABLE_STATE_DIR: this.state,
      SystemRoot: process.env.SystemRoot,
    }),
  };

  constructor({ files = { "src/app.ts": "export const app = 1;\n" }, git = true, shared = false }: Options = {}) {
    this.shared = shared;
    open.add(this);
    for (const folder of [this.project, this.tmp]) mkdirSync(folder, { recursive: true });
    this.write(join(this.home, ".gitconfig"), GIT_CONFIG);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    if (!git) return;
    cpSync(blankRepository(), this.path(".git"), { recursive: true });
    if (Object.keys(files).length > 0) this.commit("start");
  }

  /** Relative paths are in the project. */
  path(path: string) {
    return resolve(this.project, path);
  }

  write(path: string, content: string | Uint8Array, mode?: number) {
    if (!this.#isAgentAtWork) this.#waitFor("agent");
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content, { mode });
    if (!this.#isAgentAtWork) this.#lastActedAt.user = performance.now();
  }

  /** What is written in `toolCall` is the agent's, and anything else the user's. */
  asAgent<T>(toolCall: () => T) {
    this.#waitFor("user");
    this.#isAgentAtWork = true;
    try {
      return toolCall();
    } finally {
      this.#isAgentAtWork = false;
      this.#lastActedAt.agent = performance.now();
    }
  }

  /** fable tells the two apart by file times, and a test is quicker than the clock that those come from. */
  #waitFor(other: "user" | "agent") {
    Bun.sleepSync(Math.max(0, this.#lastActedAt[other] + CLOCK_TICK_MS - performance.now()));
  }

  read(path: string) {
    return readFileSync(this.path(path), "utf8");
  }

  exists(path: string) {
    return existsSync(this.path(path));
  }

  #spawnOptions({ cwd = ".", input = "", env }: RunOptions) {
    return { cwd: this.path(cwd), env: { ...this.env, ...env }, stdin: Buffer.from(input), timeout: 50_000 };
  }

  run(argv: string[], options: RunOptions = {}) {
    const run = Bun.spawnSync(argv, this.#spawnOptions(options));
    return finished(run.exitCode, run.stdout.toString(), run.stderr.toString());
  }

  /** Starts a program without waiting: for parallel callers, signals, and anything that talks to the scripted API. */
  start(argv: string[], options: RunOptions = {}) {
    const child = Bun.spawn(argv, { ...this.#spawnOptions(options), stdout: "pipe", stderr: "pipe" });
    const done = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]).then((all) => finished(...all));
    return { child, done };
  }

  fable(args: string[], options?: RunOptions) {
    return this.run([FABLE, ...args], options);
  }

  git(...args: string[]) {
    const run = this.run(["git", ...args]);
    if (run.exitCode !== 0) throw new Error(`git ${args.join(" ")}: ${run.stderr}`);
    return run.stdout.trimEnd();
  }

  commit(message: string) {
    this.git("add", "-A");
    this.git("commit", "-qm", message);
  }

  /** Runs source code in this process under the sandbox's environment. */
  async within<T>(work: () => T | Promise<T>) {
    const replace = (env) => {
      for (const name of Object.keys(process.env)) delete process.env[name];
      for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value as string;
    };
    const outer = { ...process.env };
    replace(this.env);
    try {
      return await work();
    } finally {
      replace(outer);
    }
  }
}
