// The one way in which fable runs git. A repository's config can name programs, and a clone can bring such a config
// along in a folder that looks like a bare repository. None of them may run just because fable looked.
import { delimiter, isAbsolute } from "node:path";
import { MINUTE, SECOND } from "./clock.ts";
import { errorMessage } from "./errors.ts";
import { isFolder, readTail, statOf } from "./files.ts";

export interface GitOptions {
  readonly cwd: string;
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
  readonly timeoutMs?: number;
  /** Runs git as the user would, with hooks and filters. Only for a commit that the user has asked fable to make. */
  readonly trusted?: boolean;
}

export interface GitResult {
  readonly status: "ok" | "failed" | "timeout" | "missing";
  readonly exitCode: number | undefined;
  readonly bytes: Buffer;
  readonly stdout: string;
  readonly stderr: string;
}

interface GitCall {
  readonly argv: string[];
  readonly options: GitOptions;
}

/** A git that works beside this process. Disposing of it ends it. */
export interface StartedGit extends Disposable {
  /** Undefined if it fails, or has not ended in that time. */
  output(timeoutMs: number): Promise<string | undefined>;
}

const DEFAULT_TIMEOUT_MS = 5 * SECOND;
const TIMEOUT_AFTER_HANG_MS = 100;

/** Set by an outer git, such as one running a hook; they would point us at its repository, index or config. */
const OUTER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|CONFIG|\w+_PATHSPECS)$/;
const QUIET = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_PAGER: "cat", LANGUAGE: "en" };
/** A partial clone fetches what it lacks, through a program of its choice. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

const ALWAYS = ["core.fsmonitor=", "core.quotePath=false"];
const NO_PROGRAMS = [
  "core.hooksPath=/dev/null",
  "core.alternateRefsCommand=",
  "diff.external=",
  "log.showSignature=false",
  ...["gpg", "gpg.x509", "gpg.ssh"].map((section) => `${section}.program=`),
  // These start git in a submodule, whose config has not been looked at.
  "submodule.recurse=false",
  "status.submoduleSummary=false",
  "diff.submodule=short",
  // Otherwise `git diff` rewrites the index.
  "diff.autoRefreshIndex=false",
  "safe.bareRepository=explicit",
  // git distrusts another user's repository for the programs that it can name, and those are off.
  "safe.directory=*",
];

/** Keys whose middle part the repository chooses, so that they have to be looked up before they can be emptied. */
const DRIVER_KEYS = "^(filter|diff|merge|hook)\\..*\\.(clean|smudge|process|required|textconv|command|driver)$";
/** These read no file of the working tree, and run no driver unless an option asks for it. */
const NEEDS_NO_DRIVER =
  /^(cat-file|check-ignore|config|diff-tree|for-each-ref|init|ls-tree|merge-base|rev-list|rev-parse|symbolic-ref)$/;
const ASKS_FOR_DRIVER = /^--(filt|textc|ext|remerge|diff-merges)/;
/** The head of a config section that can hold such a key, or that brings in another file. */
const DRIVER_SECTION = /\[\s*(?:include|(?:filter|diff|merge|hook)(?!\]))/i;
const MOVES_CONFIG = /^GIT_(DIR|COMMON_DIR|CONFIG_(?!NOSYSTEM)\w+)$/;
const PLAIN_SETTING = /^(core|index)\./;
const LARGEST_CONFIG = 100_000;

/** A relative entry of PATH, and on Windows the working directory, would find a `git` that the project supplies. */
function gitProgram(): string | null {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.length > 0 ? Bun.which("git", { PATH: folders.join(delimiter) }) : null;
}

function notRun(status: GitResult["status"], stderr: string): GitResult {
  return { status, exitCode: undefined, bytes: Buffer.alloc(0), stdout: "", stderr };
}

/** By folder. One Stop asks git many things, and would wait out the whole timeout each time for a git that hangs. */
const hungAt = new Map<string, number>();

function timeoutFor({ cwd, timeoutMs = DEFAULT_TIMEOUT_MS }: GitOptions): number {
  const hasJustHung = timeoutMs <= DEFAULT_TIMEOUT_MS && Date.now() - (hungAt.get(cwd) ?? 0) < MINUTE;
  return Math.max(1, Math.round(hasJustHung ? Math.min(timeoutMs, TIMEOUT_AFTER_HANG_MS) : timeoutMs));
}

function spawnOptions(options: GitOptions): Bun.SpawnOptions.BaseOptions<"ignore" | Buffer, "pipe", "pipe"> {
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_REPOSITORY.test(name));
  return {
    cwd: options.cwd,
    env: { ...Object.fromEntries(inherited), ...QUIET, ...(!options.trusted && OFFLINE), ...options.env },
    stdin: options.input === undefined ? "ignore" : Buffer.from(options.input),
    windowsHide: true,
  };
}

function callWith(settings: readonly string[], args: readonly string[], options: GitOptions): GitCall | GitResult {
  const program = gitProgram();
  if (!program) return notRun("missing", "git was not found on PATH.");
  return { argv: [program, ...settings.flatMap((setting) => ["-c", setting]), ...args], options };
}

function run(call: GitCall | GitResult): GitResult {
  if ("status" in call) return call;
  const timeout = timeoutFor(call.options);
  try {
    const child = Bun.spawnSync(call.argv, { ...spawnOptions(call.options), timeout });
    if (child.exitedDueToTimeout && timeout > SECOND) hungAt.set(call.options.cwd, Date.now());
    return {
      status: child.exitedDueToTimeout ? "timeout" : child.success ? "ok" : "failed",
      exitCode: child.exitCode ?? undefined,
      bytes: child.stdout,
      get stdout(): string {
        return child.stdout.toString();
      },
      stderr: child.stderr.toString().trim(),
    };
  } catch (error) {
    return notRun("failed", errorMessage(error));
  }
}

/** What config cannot settle: an emptied diff driver is an error, and `.gitmodules` overrules any setting on submodules. */
function safeOptionsOf(subcommand: string): string[] {
  return [
    ...(/^(diff(-\w+)?|log|show)$/.test(subcommand) ? ["--no-ext-diff", "--no-textconv"] : []),
    ...(/^(status|diff|diff-index|diff-files)$/.test(subcommand) ? ["--ignore-submodules=dirty"] : []),
  ];
}

function holdsNoDriver(configFile: string): boolean {
  const size = statOf(configFile)?.size;
  const text = size === undefined ? "" : size < LARGEST_CONFIG ? readTail(configFile, LARGEST_CONFIG) : undefined;
  return text !== undefined && !DRIVER_SECTION.test(text);
}

/**
 * Asking git for the drivers costs as much as the call itself. In the usual case, a Linux distribution's git at the top of
 * a plain repository, all its config files are known and can be read instead.
 */
function isKnownToHaveNoDrivers({ cwd, env }: GitOptions): boolean {
  const variables = { ...process.env, ...env };
  const { HOME = "", XDG_CONFIG_HOME } = variables;
  const [own, xdg] = [`${cwd}/.git`, XDG_CONFIG_HOME || `${HOME}/.config`];
  const files = [
    "/etc/gitconfig",
    `${HOME}/.gitconfig`,
    `${xdg}/git/config`,
    `${own}/config`,
    `${own}/config.worktree`,
  ];
  return (
    process.platform === "linux" &&
    gitProgram() === "/usr/bin/git" &&
    !Object.keys(variables).some((name) => MOVES_CONFIG.test(name)) &&
    isFolder(own) &&
    !statOf(`${own}/commondir`) &&
    files.every((file) => isAbsolute(file) && holdsNoDriver(file))
  );
}

/** A call with every program that a repository can name switched off, or the reason why there is none. */
function safeCall(args: readonly string[], options: GitOptions): GitCall | GitResult {
  if (options.trusted) return callWith(ALWAYS, args, options);
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && !/^-[cC]$/.test(args[index - 1] ?? ""));
  const [before, subcommand = "", after] = [args.slice(0, at), args[at], args.slice(at + 1)];
  if (after.some((arg) => /^--(ignore-submodules=(none|untracked)|recurse-submodules|submodule=)/.test(arg)))
    return notRun("failed", "fable does not run git inside submodules from above.");
  const settings = [...ALWAYS, ...NO_PROGRAMS];
  const call = [...before, subcommand, ...safeOptionsOf(subcommand), ...after];
  if (!NEEDS_NO_DRIVER.test(subcommand) || after.some((arg) => ASKS_FOR_DRIVER.test(arg))) {
    // The repository is named, or git would pass over a damaged one for one above it, whose config has not been read.
    if (before.every((arg) => arg === "-c" || PLAIN_SETTING.test(arg)) && isKnownToHaveNoDrivers(options))
      return callWith(settings, call, { ...options, env: { ...options.env, GIT_DIR: `${options.cwd}/.git` } });
    const lookUp = [...before, "config", "-z", "--name-only", "--get-regexp", DRIVER_KEYS];
    // In a UTF-8 locale the pattern would pass over a name that is not UTF-8.
    const found = run(
      callWith(settings, lookUp, { ...options, input: undefined, env: { ...options.env, LC_ALL: "C" } }),
    );
    if (found.status !== "ok" && found.exitCode !== 1) return found;
    if (/[=\uFFFD]/.test(found.stdout))
      return notRun("failed", "The repository's config names a program in a way that fable cannot switch off.");
    settings.push(...nulFields(found.stdout).map((key) => `${key}=`));
  }
  return callWith(settings, call, options);
}

/** Runs git, and none of the repository's programs. It looks into no submodule. Never throws. */
export function git(args: readonly string[], options: GitOptions): GitResult {
  return run(safeCall(args, options));
}

/** As `git`, without waiting. Undefined if it cannot start, and then `git` tells why. */
export function startGit(args: readonly string[], options: GitOptions): StartedGit | undefined {
  const call = safeCall(args, options);
  if ("status" in call) return undefined;
  try {
    const child = Bun.spawn(call.argv, { ...spawnOptions(call.options), stderr: "ignore" });
    return {
      async output(timeoutMs: number): Promise<string | undefined> {
        const timer = setTimeout(() => child.kill(), timeoutMs);
        // Read first: git cannot end while its pipe is full.
        const reading = child.stdout.text();
        const exitCode = await child.exited;
        clearTimeout(timer);
        return exitCode === 0 ? reading : undefined;
      },
      [Symbol.dispose]: () => child.kill(),
    };
  } catch {
    return undefined;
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
