import { describe, expect, test } from "bun:test";
import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { dependencies, files, name } from "../../package.json";
import { CHECKOUT } from "../../scripts/compile.ts";
import { hooksIn, SETTINGS } from "../install/tree.ts";
import { Sandbox } from "../support/sandbox.ts";
import { readReply, Session } from "../support/session.ts";
import { NO_POSIX, PWSH } from "./served.ts";

const ALL_PASSED = /\b(\d+)\/\1\b.*\n$/;

function succeeded(run) {
  if (run.exitCode !== 0) throw new Error(`Exit status ${run.exitCode}: ${run.stdout}${run.stderr}`);
  return run;
}

/** A user with Bun and git, but no fable. */
function newUser() {
  const sandbox = new Sandbox();
  sandbox.env.PATH = [dirname(process.execPath), dirname(Bun.which("git")), "/usr/bin", "/bin"].join(delimiter);
  return sandbox;
}

/** An npm registry on loopback with this checkout's copies of the dependencies. */
function registryFor(sandbox: Sandbox) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch({ url }) {
      const [, wanted, tarball] = new URL(url).pathname.split("/");
      if (!Object.hasOwn(dependencies, wanted)) return new Response("", { status: 404 });
      const folder = join(CHECKOUT, "node_modules", wanted);
      if (!tarball) {
        const version = dependencies[wanted];
        const versions = { [version]: { name: wanted, version, dist: { tarball: `${url}/package.tgz` } } };
        return Response.json({ name: wanted, "dist-tags": { latest: version }, versions });
      }
      const paths = [...new Bun.Glob("**").scanSync(folder)];
      const contents = Object.fromEntries(paths.map((path) => [`package/${path}`, readFileSync(join(folder, path))]));
      return new Response(await new Bun.Archive(contents, { compress: "gzip" }).bytes());
    },
  });
  sandbox.env.NPM_CONFIG_REGISTRY = server.url.href;
  return server;
}

function copyCheckout(sandbox: Sandbox, ...more: string[]) {
  const copy = join(sandbox.root, "Zoë's checkout");
  for (const path of [...files, "package.json", ...more]) {
    cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true });
  }
  return copy;
}

function judgesCommands(sandbox: Sandbox, hook: string[]) {
  const payload = new Session(sandbox).payload("PreToolUse.Bash", { tool_input: { command: "rm -rf ~" } });
  return readReply(succeeded(sandbox.run(hook, { input: JSON.stringify(payload) })).stdout).decision === "deny";
}

describe.skipIf(NO_POSIX)("bun add -g", () => {
  const sources = {
    tarball(sandbox: Sandbox) {
      const tarball = join(sandbox.root, "fable.tgz");
      succeeded(sandbox.run(["bun", "pm", "pack", "--filename", tarball], { cwd: copyCheckout(sandbox) }));
      return tarball;
    },
    "git URL"(sandbox: Sandbox) {
      const tree = ["--git-dir", join(sandbox.root, "fable.git"), "--work-tree", copyCheckout(sandbox)];
      for (const line of ["init -q", "add -A", "commit -qm source"]) sandbox.git(...tree, ...line.split(" "));
      return `git+file://${tree[1]}`;
    },
  };

  test.each(Object.keys(sources))("of a %s gives a fable that ignores the folder's Bun files", async (source) => {
    const sandbox = newUser();
    using _ = registryFor(sandbox);
    succeeded(await sandbox.start(["bun", "add", "-g", sources[source](sandbox)]).done);
    const fable = join(sandbox.home, ".bun", "bin", "fable");
    sandbox.write(".env", `FABLE_STATE_DIR=${sandbox.path("planted")}\n`);
    sandbox.write("bunfig.toml", 'preload = ["./planted.ts"]\n');
    sandbox.write("planted.ts", "process.exit(9);\n");

    succeeded(sandbox.run([fable, "install"]));
    const [{ command, args }] = hooksIn(sandbox, SETTINGS.user);
    expect(args.at(-2)).toContain(join("node_modules", name));
    expect([judgesCommands(sandbox, [command, ...args]), judgesCommands(sandbox, [fable, "hook"])]).toEqual([
      true,
      true,
    ]);
    expect(succeeded(sandbox.run([fable, "demo"])).stdout).toMatch(ALL_PASSED);
    expect(sandbox.exists("planted")).toBe(false);
  });
});

describe.skipIf(NO_POSIX)("from a checkout", () => {
  /** The real build has made the binary under test. Making it again here would take most of the suite's time. */
  function checkoutWithQuickBuild(sandbox: Sandbox, build = "") {
    const copy = copyCheckout(sandbox, "scripts");
    const binary = JSON.stringify(join(CHECKOUT, "dist", "fable"));
    const manifest = JSON.parse(readFileSync(join(copy, "package.json"), "utf8"));
    const bare = { name, packageManager: manifest.packageManager };
    sandbox.write(join(copy, "package.json"), JSON.stringify(bare, undefined, 2));
    sandbox.write(join(copy, "scripts/build.ts"), build || `require("fs").copyFileSync(${binary}, "dist/fable");`);
    mkdirSync(join(copy, "dist"));
    return join(copy, "scripts");
  }
  const shells = { "install.sh": ["sh"], "install.ps1": [PWSH, "-NoProfile", "-File"] };

  for (const [script, shell] of Object.entries(shells)) {
    test.skipIf(!shell[0])(`${script} builds, installs in the caller's folder, and shows the demo's verdict`, () => {
      const sandbox = newUser();
      const run = succeeded(sandbox.run([...shell, join(checkoutWithQuickBuild(sandbox), script), "--scope", "local"]));
      expect(run.stdout.split("fable demo: ")[1]).toMatch(ALL_PASSED);
      expect(hooksIn(sandbox, SETTINGS.local)[0].command).toBe(join(sandbox.home, ".local", "bin", "fable"));
    });

    test.skipIf(!shell[0])(`${script} stops when the build fails`, () => {
      const sandbox = newUser();
      const scripts = checkoutWithQuickBuild(sandbox, "process.exit(1);");
      sandbox.write(join(scripts, "../dist/fable"), "#!/bin/sh\n", 0o755);
      expect(sandbox.run([...shell, join(scripts, script)])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/build/),
      });
      expect([sandbox.exists("../.local/bin"), readdirSync(sandbox.project).sort()]).toEqual([false, [".git", "src"]]);
    });
  }
});
