// The ways to run a binary from here: directly, under qemu, or under Wine. Each has a throwaway home.
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { Failure } from "../../src/system/errors.ts";
import { hostTarget, type Target } from "../release/targets.ts";

/** With a space and letters outside ASCII, which is where quoting and encodings break. */
const USER = "Zoë Müller";
const SETUP_HINT = "Run `sudo sh scripts/platforms/setup.sh` first.";

export interface Machine extends Disposable {
  readonly description: string;
  readonly windows: boolean;
  /** Whether its programs can start git, and whether fable can start itself again. */
  readonly abilities: readonly Ability[];
  /** These two are spelled for this process. */
  readonly home: string;
  readonly state: string;
  /** A path as the binary spells it. */
  native(path: string): string;
  spawn(words: readonly string[], cwd: string, env: Environment): Launch;
}

export type Ability = "git" | "restart";
export type Environment = Record<string, string | undefined>;
export interface Launch {
  readonly cmd: string[];
  readonly cwd: string;
  readonly env: Environment;
}

function local(description: string, emulator: readonly string[], abilities: readonly Ability[]): Machine {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "fable-platform-")));
  const [home, temp] = [join(root, USER), join(root, "tmp")];
  const windows = process.platform === "win32";
  const localAppData = join(home, "AppData", "Local");
  const { PATH, SystemRoot, ComSpec, PATHEXT } = process.env;
  const own = windows
    ? { USERPROFILE: home, LOCALAPPDATA: localAppData, TEMP: temp, SystemRoot, ComSpec, PATHEXT }
    : { HOME: home, TMPDIR: temp };
  mkdirSync(temp);
  return {
    description,
    windows,
    abilities,
    home,
    state: windows ? join(localAppData, "fable") : join(home, ".local", "state", "fable"),
    native: (path) => path,
    spawn: (words, cwd, env) => ({
      cmd: [...emulator, ...words],
      cwd,
      env: { PATH, GIT_CEILING_DIRECTORIES: root, ...own, ...env },
    }),
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }),
  };
}

const QEMU_FORMAT = "/usr/lib/binfmt.d/qemu-aarch64.conf";
const ARM_LIBRARIES = "/usr/aarch64-linux-gnu";
/**
 * Since Linux 6.7 a user namespace has its own binary formats. With one for arm64, and its C library laid under
 * /usr/lib, fable can start itself again whatever environment it passes on.
 */
const REGISTER_QEMU = `formats=/proc/sys/fs/binfmt_misc; mount -t binfmt_misc none $formats &&
  cat ${QEMU_FORMAT} >$formats/register &&
  mount -t overlay overlay -o lowerdir=/usr/lib:${ARM_LIBRARIES}/lib /usr/lib && exec "$@"`;

function qemu(): Machine {
  if (![QEMU_FORMAT, ARM_LIBRARIES].every(existsSync)) throw new Failure(`qemu is not set up. ${SETUP_HINT}`);
  const enter = ["unshare", "--map-root-user", "--mount", "sh", "-c", REGISTER_QEMU, "sh"];
  if (Bun.spawnSync([...enter, "true"]).success) return local("under qemu", enter, ["git", "restart"]);
  return local("under qemu", ["qemu-aarch64-static", "-L", ARM_LIBRARIES], ["git"]);
}

/** The mounts belong to a namespace of their own, so they end with the command. */
const ENTER_TREE = 'mount --rbind /dev "$0/dev" && mount --rbind /proc "$0/proc" && exec chroot "$0" "$@"';

function wine(): Machine {
  const tree = process.env.FABLE_WINE_ROOT ?? "/opt/fable-wine";
  if (!existsSync(join(tree, "usr/lib/wine/wine64"))) throw new Failure(`There is no Wine in ${tree}. ${SETUP_HINT}`);
  if (process.getuid?.() !== 0) throw new Failure(`Entering ${tree} needs root.`);
  const git = process.env.FABLE_WINE_GIT;
  if (git && !existsSync(join(git, "cmd", "git.exe"))) throw new Failure(`FABLE_WINE_GIT: ${git} has no cmd/git.exe.`);
  const root = mkdtempSync(join(tree, "tmp", "fable-platform-"));
  const drive = join(root, "prefix", "drive_c");
  const home = join(drive, "users", USER);
  const inTree = (path: string): string => `/${relative(tree, path)}`;
  const own = {
    PATH: "/usr/sbin:/usr/bin:/sbin:/bin",
    LANG: "C.UTF-8",
    USER,
    HOME: inTree(root),
    WINEPREFIX: inTree(dirname(drive)),
    WINEPATH: "C:\\Git\\cmd",
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml=",
  };
  const enter = (words: readonly string[], cwd: string, env: Environment = {}): Launch => ({
    cmd: ["unshare", "--mount", "--net", "sh", "-c", ENTER_TREE, tree, "env", "-C", inTree(cwd), ...words],
    cwd,
    env: { ...own, ...env },
  });
  // Wine's services outlive the command that starts them, and would hold its pipes open.
  const quietly = (...words: string[]): boolean =>
    Bun.spawnSync({ ...enter(words, root), stdout: "ignore", stderr: "ignore" }).success;
  const remove = (): void => {
    quietly("wineserver", "--kill");
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  };
  mkdirSync(dirname(drive));
  if (!quietly("wineserver", "--persistent=120") || !quietly("/usr/lib/wine/wine64", "wineboot", "--init")) {
    remove();
    throw new Failure(`Wine in ${tree} did not start.`);
  }
  if (git) cpSync(git, join(drive, "Git"), { recursive: true });
  return {
    description: "under Wine",
    windows: true,
    abilities: git ? ["git", "restart"] : ["restart"],
    home,
    state: join(home, "AppData", "Local", "fable"),
    native: (path) => `C:\\${relative(drive, path).replaceAll("/", "\\")}`,
    spawn: (words, cwd, env) => enter(["/usr/lib/wine/wine64", ...words], cwd, env),
    [Symbol.dispose]: remove,
  };
}

const EMULATED: Readonly<Record<string, () => Machine>> =
  hostTarget().name === "linux-x64" ? { "linux-arm64": qemu, "windows-x64": wine } : {};

export const RUNNABLE: readonly string[] = [hostTarget().name, ...Object.keys(EMULATED)];

export function startMachine(target: Target): Machine {
  if (target === hostTarget()) return local("directly", [], ["git", "restart"]);
  const start = EMULATED[target.name];
  if (!start) throw new Failure(`This machine cannot run ${target.name}, only ${RUNNABLE.join(", ")}.`);
  return start();
}
