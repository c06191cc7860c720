import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { assembleRelease } from "../../scripts/release/assemble.ts";
import { hostTarget, TARGETS } from "../../scripts/release/targets.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";

export const PWSH = Bun.which("pwsh");
/** The last two spare .NET from recompiling code for a process that is about to end. */
export const PWSH_ENV = {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  NO_COLOR: "1",
  DOTNET_TC_CallCounting: "0",
  DOTNET_TieredPGO: "0",
};
/** The stand-in binaries are shell scripts. */
export const NO_POSIX = process.platform === "win32";

/** Says which target it is and what it was called with, so that a test of the scripts need not pack 80 MB. */
function standIn(target: string) {
  return `#!/bin/sh
[ "$1" != --version ] || { echo "\${STAND_IN_VERSION:-}"; exit "\${PROBE_STATUS:-0}"; }
[ -z "\${STAND_IN_FOR:-}" ] || exec "$STAND_IN_FOR" "$@"
printf '${target}'; printf ' <%s>' "$@"; echo " in $PWD"
exit "\${INSTALL_STATUS:-0}"
`;
}

export function standIns(sandbox: Sandbox) {
  return TARGETS.map((target) => {
    const binary = join(sandbox.root, "built", target.name);
    sandbox.write(binary, standIn(target.name));
    return { target, binary };
  });
}

let packed: string | undefined;

/** A release whose binary for this machine is the real one. It is packed once, uncompressed, and has no address. */
export function realRelease() {
  if (packed && existsSync(packed)) return packed;
  const sandbox = new Sandbox({ git: false, shared: true });
  const builds = standIns(sandbox).map((built) =>
    built.target === hostTarget() ? { ...built, binary: FABLE } : built,
  );
  assembleRelease(sandbox.project, builds, undefined, 0);
  packed = sandbox.project;
  return packed;
}

/** A release on a loopback server, and a user who installs from it. */
export class ServedRelease {
  sandbox = new Sandbox({ git: false });
  folder = join(this.sandbox.root, "release");
  bin = join(this.sandbox.home, ".local", "bin");
  installed = join(this.bin, "fable");
  requests: string[] = [];
  /** Replaces the answer for a file, or for the end of a path. */
  tampered: Record<string, (content: Buffer) => Response> = {};
  server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => this.#answer(request) });
  url = `http://127.0.0.1:${this.server.port}/v1`;

  /** Serves stand-ins, unless it is given a release that is packed already. */
  constructor(folder?: string) {
    if (folder) [this.folder, this.sandbox.env.FABLE_RELEASE_URL] = [folder, this.url];
    else assembleRelease(this.folder, standIns(this.sandbox), this.url, 1);
    mkdirSync(join(this.sandbox.root, "tools"));
    this.sandbox.env.PATH = [join(this.sandbox.root, "tools"), "/usr/bin", "/bin"].join(delimiter);
    // PowerShell keeps caches in these, which would count as changes to the home.
    for (const kind of ["CACHE", "DATA"]) this.sandbox.env[`XDG_${kind}_HOME`] = join(this.sandbox.root, kind);
    Object.assign(this.sandbox.env, PWSH_ENV);
  }

  #answer(request: Request) {
    const path = new URL(request.url).pathname;
    const name = path.split("/").at(-1);
    this.requests.push(path);
    const content = this.read(name);
    const [, answer] = Object.entries(this.tampered).find(([end]) => path.endsWith(`/${end}`)) ?? [];
    return answer?.(content) ?? new Response(content);
  }

  read(name: string) {
    return readFileSync(join(this.folder, name));
  }

  announce(version: string) {
    this.tampered.VERSION = () => new Response(`${version}\r\n`);
  }

  /** As an earlier install left it. */
  placeBinary() {
    const path = join(this.bin, basename(FABLE));
    mkdirSync(this.bin, { recursive: true });
    copyFileSync(FABLE, path);
    return path;
  }

  /** Puts a script first on the user's PATH. */
  tool(name: string, body: string) {
    this.sandbox.write(join(this.sandbox.root, "tools", name), `#!/bin/sh\n${body}\n`, 0o755);
  }

  pretend(system: string, processor: string, libc = "GNU libc") {
    this.tool("uname", `if [ "$1" = -s ]; then echo ${system}; else echo ${processor}; fi`);
    this.tool("ldd", `echo ${libc} >&2`);
    this.tool("sysctl", "echo 0");
  }

  [Symbol.dispose]() {
    this.server.stop(true);
  }
}

/** Ways in which a download goes wrong, each with the file that it hits and what the user is told. */
export const BAD_DOWNLOADS = [
  ["an archive that is cut short", "ARCHIVE", (whole) => new Response(whole.subarray(0, -40)), /checksum/],
  ["a missing archive", "ARCHIVE", () => new Response("gone", { status: 404 }), /ould not download/],
  ["a wrong checksum", "SHA256SUMS", (sums) => new Response(`${sums}`.replace(/^\w{8}/gm, "00000000")), /checksum/],
  ["a login page for the checksums", "SHA256SUMS", () => new Response("<html>Sign in</html>"), /does not list/],
] as const;
