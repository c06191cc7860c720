import { errorCode, errorMessage } from "./errors.ts";

export interface GitOptions {
  readonly cwd: string;
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
  readonly timeoutMs?: number;
  /** Lets the repository's hooks run. Only for commits made on the user's behalf. */
  readonly withHooks?: boolean;
}

export interface GitResult {
  readonly status: "ok" | "failed" | "timeout" | "missing";
  readonly exitCode: number | undefined;
  readonly bytes: Buffer;
  readonly stdout: string;
  readonly stderr: string;
}

const DEFAULT_TIMEOUT_MS = 5000;

/** Set by an outer git, such as one running a hook; they would point us at its repository or index. */
const OUTER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;

function gitEnvironment(extra: GitOptions["env"]): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_REPOSITORY.test(name));
  const quiet = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_NO_LAZY_FETCH: "1", LANGUAGE: "en" };
  return { ...Object.fromEntries(inherited), ...quiet, ...extra };
}

/** Runs git without the programs that a repository can configure (fsmonitor, hooks). Never throws. */
export function git(args: readonly string[], options: GitOptions): GitResult {
  const hooks = options.withHooks ? [] : ["-c", "core.hooksPath=/dev/null"];
  try {
    const run = Bun.spawnSync(["git", "-c", "core.fsmonitor=", "-c", "core.quotePath=false", ...hooks, ...args], {
      cwd: options.cwd,
      env: gitEnvironment(options.env),
      stdin: options.input === undefined ? "ignore" : Buffer.from(options.input),
      timeout: Math.max(1, Math.round(options.timeoutMs ?? DEFAULT_TIMEOUT_MS)),
      windowsHide: true,
    });
    return {
      status: run.exitedDueToTimeout ? "timeout" : run.success ? "ok" : "failed",
      exitCode: run.exitCode ?? undefined,
      bytes: run.stdout,
      get stdout(): string {
        return run.stdout.toString();
      },
      stderr: run.stderr.toString().trim(),
    };
  } catch (error) {
    const status = errorCode(error) === "ENOENT" && !Bun.which("git") ? "missing" : "failed";
    return { status, exitCode: undefined, bytes: Buffer.alloc(0), stdout: "", stderr: errorMessage(error) };
  }
}

/** The output without its last line end, or undefined if git did not succeed. */
export function gitOutput(args: readonly string[], options: GitOptions): string | undefined {
  const result = git(args, options);
  return result.status === "ok" ? result.stdout.replace(/\r?\n$/, "") : undefined;
}

/** The fields of output asked for with `-z`. */
export function nulFields(output: string): string[] {
  return output === "" ? [] : output.replace(/\0$/, "").split("\0");
}
