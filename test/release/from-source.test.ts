import { describe, expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { files, name, packageManager } from "../../package.json";
import { CHECKOUT } from "../../scripts/compile.ts";
import { tarGz } from "../../scripts/release/archives.ts";
import { hooksIn, SETTINGS } from "../install/tree.ts";
import { Sandbox } from "../support/sandbox.ts";
import { readReply, Session } from "../support/session.ts";
import { startRegistry } from "./registry.ts";
import { NO_POSIX, PWSH, PWSH_ENV } from "./served.ts";

function succeeded(run) {
  if (run.exitCode !== 0) throw new Error(`Exit status ${run.exitCode}: ${run.stdout}${run.stderr}`);
  return run;
}

/** A user with Bun and git, but no fable. */
function newUser() {
  const sandbox = new Sandbox();
  Object.assign(sandbox.env, PWSH_ENV);
  sandbox.env.PATH = [dirname(process.execPath), dirname(Bun.which("git")), "/usr/bin", "/bin"].join(delimiter);
  return sandbox;
}

/** With this checkout's copies of the libraries, less what only people and type checkers read. */
const registryFor = (sandbox: Sandbox) =>
  startRegistry(sandbox, async (library) => {
    const folder = join(CHECKOUT, "node_modules", library);
    const manifest = await Bun.file(join(folder, "package.json")).json();
    const tarball = () => {
      const paths = [...new Bun.Glob("**/*.{js,mjs,cjs,json}").scanSync(folder)];
      const entries = paths.map((path) => ({
        name: `package/${path}`,
        content: readFileSync(join(folder, path)),
        mode: 0o644,
      }));
      return tarGz(entries, 0);
    };
    return { manifest, tarball };
  });

function copyCheckout(sandbox: Sandbox) {
  const copy = join(sandbox.root, "Zoë's checkout");
  for (const path of [...files, "package.json"]) {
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
    // Doctor starts fable again, as the demo and headless runs do.
    expect(sandbox.run([fable, "doctor"]).stdout).toContain("answers for user scope");
    expect(sandbox.exists("planted")).toBe(false);
  });
});

describe.skipIf(NO_POSIX)("from a checkout", () => {
  /** The real build and the real demo are tested elsewhere. This build makes a script that says how it was called. */
  function checkoutThatBuilds(sandbox: Sandbox) {
    const copy = join(sandbox.root, "Zoë's checkout");
    for (const script of ["install.sh", "install.ps1", "pinned-bun.sh"]) {
      cpSync(join(CHECKOUT, "scripts", script), join(copy, "scripts", script));
    }
    sandbox.write(join(copy, "package.json"), JSON.stringify({ name, packageManager }, undefined, 2));
    sandbox.write(join(copy, "built"), '#!/bin/sh\necho story; echo "$0 $* in $PWD"\n', 0o755);
    sandbox.write(join(copy, "dist/fable"), "#!/bin/sh\necho stale\n", 0o755);
    sandbox.write(join(copy, "scripts/build.ts"), 'require("fs").copyFileSync("built", "dist/fable");');
    return copy;
  }
  const shells = { "install.sh": ["sh"], "install.ps1": [PWSH, "-NoProfile", "-File"] };

  for (const [script, shell] of Object.entries(shells)) {
    const install = (sandbox: Sandbox, copy: string) =>
      sandbox.run([...shell, join(copy, "scripts", script), "--scope", "local"]);

    test.skipIf(!shell[0])(`${script} builds, installs in the caller's folder, and shows the demo's last line`, () => {
      const sandbox = newUser();
      const { stdout } = succeeded(install(sandbox, checkoutThatBuilds(sandbox)));
      const called = (words) => `${sandbox.home}/.local/bin/fable ${words} in ${sandbox.project}\n`;
      expect(stdout).toEndWith(`${called("install --scope local")}fable demo: ${called("demo")}`);
    });

    test.skipIf(!shell[0])(`${script} stops when the build fails`, () => {
      const sandbox = newUser();
      const copy = checkoutThatBuilds(sandbox);
      rmSync(join(copy, "built"));
      expect(install(sandbox, copy)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/build/) });
      expect([sandbox.exists("../.local/bin"), readdirSync(sandbox.project).sort()]).toEqual([false, [".git", "src"]]);
    });
  }
});
