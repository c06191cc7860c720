import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { sessionJournal } from "../../src/project/state/journal.ts";
import { Copier } from "../../src/snapshots/copies.ts";
import { isRebuildable, tooBigToKeep } from "../../src/snapshots/files.ts";
import { keepPaths } from "../../src/snapshots/keep.ts";
import { SnapshotStore } from "../../src/snapshots/store.ts";
import { bash, registerHooks, runClient } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const posixOnly = test.skipIf(process.platform === "win32");
const ENV = "API_KEY=k1\r\nDB_URL=postgres://local\r\n";
const IGNORED = { ".env": ENV, "dev.db": "SQLite\0\x01", "uploads/a/photo.png": "\0png", "outputs/run.csv": "1,2\n" };
const GITIGNORE = ".env\n*.db\nuploads/\noutputs/\nnode_modules/\ndist/\n";

function started(files = {}, uncommitted = {}, options = {}) {
  const sandbox = new Sandbox({ files: { ".gitignore": GITIGNORE, "main.c": "int main;\n", ...files }, ...options });
  for (const [path, content] of Object.entries(uncommitted)) sandbox.write(path, content);
  const session = new Session(sandbox);
  return { sandbox, session, told: session.prompt().forUser };
}

const remove = (sandbox, ...paths) => {
  for (const path of paths) rmSync(sandbox.path(path), { recursive: true });
};
const contents = (sandbox, files) => Object.fromEntries(Object.keys(files).map((path) => [path, sandbox.read(path)]));
const notice = (session) => /\[lost-work\]: (.*)/s.exec(session.stop("It is not verified.").forUser ?? "")?.[1] ?? "";
const undo = (sandbox, ...args) => sandbox.fable(["undo", "--yes", ...args]);

/** Runs the commands that a notice gives. */
function follow(sandbox, text) {
  const commands = [...text.matchAll(/fable undo ([^&\n]+)/g)].map(([, words]) => words.trim().split(" "));
  expect(commands).not.toEqual([]);
  for (const words of commands) expect(undo(sandbox, ...words).exitCode).toBe(0);
}

function storedText(sandbox) {
  const paths = readdirSync(sandbox.state, { recursive: true }).map((name) => join(sandbox.state, name));
  const inflated = (path, bytes) => (path.includes("objects") ? Bun.inflateSync(bytes, { windowBits: 15 }) : bytes);
  const files = paths.filter((path) => statSync(path).isFile());
  return files.map((path) => Buffer.from(inflated(path, readFileSync(path))).toString()).join("\n");
}

describe("ignored files", () => {
  test("come back after a script took them, and what can be rebuilt was never copied", () => {
    const rebuilt = { "node_modules/x/index.js": "a dependency", "dist/app.js": "a bundle" };
    const { sandbox, session } = started({ "package.json": "{}" }, { ...IGNORED, ...rebuilt });
    session.command("./tidy.sh", { effect: () => sandbox.git("clean", "-qfdx") });
    expect(notice(session)).toContain("-- .env dev.db outputs/run.csv uploads/a/photo.png");
    undo(sandbox);
    expect(contents(sandbox, IGNORED)).toEqual(IGNORED);
    expect(storedText(sandbox)).not.toMatch(/a dependency|a bundle/);
    expect(undo(sandbox).stdout).toContain("Nothing to bring back");
  });

  test("one that Write replaced is told of and rolled back, and one that an edit added to is not told of", () => {
    const { sandbox, session } = started({}, IGNORED);
    session.write(".env", `${ENV}DEBUG=1\n`);
    expect(notice(session)).toBe("");
    session.prompt();
    session.write(".env", "API_KEY=your-key-here\n");
    session.write(".env", "API_KEY=changeme\n");
    expect(notice(session)).toContain("-- .env");
    undo(sandbox);
    expect(sandbox.read(".env")).toBe(`${ENV}DEBUG=1\n`);
  });

  test("plain undo gives the user's version of one that Write replaced and a cleaning task then took", () => {
    const { sandbox, session } = started({}, IGNORED);
    session.write(".env", "API_KEY=changeme\n");
    session.command("npm run clean", { effect: () => remove(sandbox, ".env", "dev.db") });
    expect(notice(session)).toContain("-- .env dev.db");
    undo(sandbox);
    expect(contents(sandbox, IGNORED)).toEqual(IGNORED);
  });

  test.each([
    ["sed -i s/k1/k2/ .env", ENV.replace("k1", "k2"), false],
    ["npm run setup", "API_KEY=\nDB_URL=\n", true],
  ])("plain undo rolls back what %s did to .env", (command, left, isTold) => {
    const { sandbox, session } = started({}, IGNORED);
    session.command(command, { effect: () => sandbox.write(".env", left) });
    expect(notice(session).includes(".env")).toBe(isTold);
    undo(sandbox);
    expect(sandbox.read(".env")).toBe(ENV);
  });

  test("what a build or a running program made goes in silence, and results do not", () => {
    const made = [".coverage", "site/index.html", "lib/theme.css", "src/gen/api_pb2.py", ".vercel/output/config.json"];
    const ignores = { ".gitignore": ".coverage\nsite/\nlib/\ngen/\n.vercel/\nlog/\n" };
    const paths = [...made, "untracked.db-wal", "log/lab.md"];
    const { sandbox, session } = started(ignores, Object.fromEntries(paths.map((path) => [path, `about ${path}`])));
    session.command("make clean", { effect: () => remove(sandbox, ...paths) });
    expect(notice(session)).toContain("1 file (log/lab.md)");
  });

  test("the session's own are rewritten in silence", () => {
    const { sandbox, session } = started();
    const redirect = (text) =>
      session.command("./run > outputs/a.txt", { effect: () => sandbox.write("outputs/a.txt", text) });
    for (const text of ["first try", "second attempt"]) {
      session.write("outputs/probe.py", text);
      redirect(text);
      redirect(text.toUpperCase());
      expect(notice(session)).toBe("");
      session.prompt();
    }
  });

  test("one that a program updated gets no notice, and is rolled back only by name", () => {
    const { sandbox, session } = started({}, IGNORED);
    session.command("./migrate", { effect: () => sandbox.write("dev.db", "SQLite\0\x02") });
    expect(notice(session)).toBe("");
    expect(undo(sandbox).stdout).toContain("Nothing to bring back");
    undo(sandbox, "--", "dev.db");
    expect(sandbox.read("dev.db")).toBe(IGNORED["dev.db"]);
  });

  test("one above the limit for a prompt is copied before a cleaning task", () => {
    const config = { "../.claude/fable.jsonc": '{"snapshots": {"maxFileMiB": 0.001}}' };
    const { sandbox, session } = started(config, { "dev.db": "x".repeat(5000) });
    session.command("npm run clean", { effect: () => remove(sandbox, "dev.db") });
    follow(sandbox, notice(session));
    expect(sandbox.read("dev.db")).toBe("x".repeat(5000));
  });

  test("are not copied at all with maxIgnoredMiB at 0", () => {
    const { sandbox, session } = started({ "../.claude/fable.jsonc": '{"snapshots": {"maxIgnoredMiB": 0}}' }, IGNORED);
    session.write(".env", "API_KEY=k2\n");
    session.prompt();
    expect(storedText(sandbox)).not.toContain("API_KEY");
  });

  test("get some time even when the untracked files have used up the budget", async () => {
    const { sandbox } = started({}, { ".env": ENV });
    const [copy] = await sandbox.within(() => {
      const store = new SnapshotStore(sandbox.project, Number.MIN_VALUE);
      const stats = statSync(sandbox.path(".env"));
      return new Copier(store, { fileBytes: 1000, totalBytes: 1000 }).copy([{ path: ".env", stats }]);
    });
    expect(copy.id).toBe(sandbox.git("hash-object", ".env"));
  });

  test("small ones go first, and the user hears once of the rest", () => {
    const config = { "../.claude/fable.jsonc": '{"snapshots": {"maxIgnoredMiB": 0.01}}' };
    const { sandbox, session, told } = started(config, { ".env": ENV, "big.db": "x".repeat(20_000) });
    expect([told, session.prompt().forUser]).toEqual([expect.stringContaining("big.db"), undefined]);
    remove(sandbox, ".env", "big.db");
    expect(notice(session)).toMatch(/cannot bring it back: 1 file \(big.db\).*-- .env$/);
  });

  test.each([
    [["env/pyvenv.cfg"], "env", true],
    [["anything/CACHEDIR.TAG"], "anything", true],
    [["Cargo.toml", "target/x"], "target", true],
    [["App.csproj", "bin/x"], "bin", true],
    [["target/x"], "target", false],
    [["package.json", "log/x"], "log", false],
    [["app/pyvenv.cfg", "app/main.py"], "app", false],
  ])("among %j, %s can be rebuilt: %p", (paths, folder, expected) => {
    const sandbox = new Sandbox({ git: false, files: Object.fromEntries(paths.map((path) => [path, ""])) });
    expect(isRebuildable(sandbox.path(folder), true)).toBe(expected);
  });
});

describe("the work of the current turn", () => {
  test("a new file comes back alone, even before the turn has ended", () => {
    const { sandbox, session } = started();
    session.write("feature.c", "int feature(void);\n");
    session.write("main.c", "int main = 1;\n");
    session.command("./build.sh", { effect: () => remove(sandbox, "feature.c") });
    undo(sandbox);
    expect([sandbox.read("feature.c"), sandbox.read("main.c")]).toEqual(["int feature(void);\n", "int main = 1;\n"]);
  });

  test("an edit that a script reverted, and a file from a here-document, are told of", () => {
    const { sandbox, session } = started();
    session.write("main.c", "int main = 1;\n");
    session.command("cat > util.c <<E\nint util;\nE", { effect: () => sandbox.write("util.c", "int util;\n") });
    session.command("./build.sh", { effect: () => [sandbox.git("checkout", "."), remove(sandbox, "util.c")] });
    follow(sandbox, notice(session));
    expect([sandbox.read("main.c"), sandbox.read("util.c")]).toEqual(["int main = 1;\n", "int util;\n"]);
  });

  test.each([
    ["git checkout -- main.c", false],
    ["make test; git -C . restore main.c", false],
    ["git checkout .", true],
  ])("an edit that the agent takes back with %s is told of: %p", (command, isTold) => {
    const { sandbox, session } = started();
    session.write("main.c", "int main = debug_value;\n");
    session.command(command, { effect: () => sandbox.git("checkout", ".") });
    expect(notice(session).includes("main.c")).toBe(isTold);
  });

  test("a patch may delete its own file in silence, but not add one over the user's", () => {
    const { sandbox, session } = started({}, IGNORED);
    const patch = (body, effect) => {
      const send = (hook_event_name) => {
        const tool_input = { command: `*** Begin Patch\n${body}\n*** End Patch` };
        const call = { session_id: session.id, cwd: sandbox.project, tool_name: "apply_patch", tool_use_id: "a" };
        sandbox.fable(["hook", "--client", "codex"], {
          input: JSON.stringify({ ...call, hook_event_name, tool_input }),
        });
      };
      send("PreToolUse");
      effect();
      send("PostToolUse");
    };
    patch("*** Add File: try.c\n+int probe;", () => sandbox.write("try.c", "int probe;\n"));
    patch("*** Delete File: try.c", () => remove(sandbox, "try.c"));
    patch("*** Add File: .env\n+A=1", () => sandbox.write(".env", "A=1\n"));
    expect(notice(session)).toContain("1 file (.env)");
  });

  test("what a program made is kept before a cleaning task", () => {
    const { sandbox, session } = started();
    session.command("./train", { effect: () => sandbox.write("model.bin", "\0weights") });
    session.command("make clean", { effect: () => remove(sandbox, "model.bin") });
    expect(notice(session)).toBe("");
    undo(sandbox);
    expect(sandbox.read("model.bin")).toBe("\0weights");
  });

  test("with nothing lost, undo takes back the whole turn", () => {
    const { sandbox, session } = started();
    session.write("main.c", "int main = 1;\n");
    session.write("feature.c", "int feature(void);\n");
    session.write("feature.c", "int feature(int);\n");
    expect(undo(sandbox).stdout).toContain("feature.c (created since)");
    expect(sandbox.read("main.c")).toBe("int main;\n");
  });
});

describe("beyond one repository", () => {
  test("a project without git, from any of its folders and with no git on PATH", () => {
    const files = { "notes.md": "my notes\r\n", "src/a.py": "a = 1\n" };
    const { sandbox, session } = started(files, {}, { git: false });
    sandbox.env.PATH = dirname(FABLE);
    session.command("./tidy.sh", { effect: () => [remove(sandbox, "notes.md"), sandbox.write("src/a.py", "")] });
    expect(notice(session)).toContain("-- notes.md src/a.py");
    expect(sandbox.fable(["undo", "--yes"], { cwd: "src" }).exitCode).toBe(0);
    expect(contents(sandbox, files)).toEqual(files);
  });

  test("a file outside the project that Write replaced", () => {
    const { sandbox, session } = started({ "../.zshrc": "alias a=b\nexport X=1\n" });
    session.write("../.zshrc", "export Y=2\n");
    expect(notice(session)).toContain(sandbox.path("../.zshrc"));
    undo(sandbox);
    expect(sandbox.read("../.zshrc")).toBe("alias a=b\nexport X=1\n");
  });

  test("a file outside the project that a command overwrote", () => {
    const { sandbox, session } = started({ "../.zshrc": Buffer.from("\uFEFFalias a=b\r\nexport X=1\r\n", "utf16le") });
    const before = readFileSync(sandbox.path("../.zshrc"));
    session.command("echo 'export Y=2' > ~/.zshrc", { effect: () => sandbox.write("../.zshrc", "export Y=2\n") });
    follow(sandbox, notice(session));
    expect(readFileSync(sandbox.path("../.zshrc"))).toEqual(before);
  });

  test("paths that a command names, wherever they are and above the limit for one file", async () => {
    const files = { "../papers/a/b.txt": "b", "../todo.txt": "todo", "big.db": "x".repeat(5000) };
    const limits = '{"snapshots": {"maxFileMiB": 0.001, "maxIgnoredMiB": 0.01}}';
    const { sandbox } = started({ "../.claude/fable.jsonc": limits, "../huge": "x".repeat(20_000) }, files);
    await sandbox.within(async () => {
      const project = findProject(sandbox.project);
      const context = { project, config: await loadConfig(project), journal: sessionJournal("a") };
      expect(tooBigToKeep([sandbox.path("../huge")], context.config)).toContain("more than 0.01 MiB");
      expect(keepPaths(context, "before rm", [sandbox.path("../huge")])).toBe(false);
      const paths = ["../papers", "../todo.txt", "big.db"].map((path) => sandbox.path(path));
      expect(keepPaths(context, "before rm", paths)).toBe(true);
    });
    remove(sandbox, "../papers", "big.db");
    sandbox.write("../todo.txt", "other");
    undo(sandbox);
    expect(contents(sandbox, files)).toEqual(files);
  });

  test("plain undo brings back all that the notice told of, from several snapshots", () => {
    const files = {
      "../.zshrc": "alias a=b\nexport X=1\n",
      "../todo.txt": "call the bank\n",
      "draft.c": "int draft;\n",
    };
    const { sandbox, session } = started({}, files);
    session.write("../.zshrc", "export Y=2\n");
    session.command("./tidy.sh", { effect: () => remove(sandbox, "draft.c") });
    session.command("rm ~/todo.txt", { effect: () => remove(sandbox, "../todo.txt") });
    expect(notice(session)).toContain("3 files");
    undo(sandbox);
    expect(contents(sandbox, files)).toEqual(files);
  });

  test("the repositories that a script at the top of their folder reaches", () => {
    const sandbox = new Sandbox({ git: false });
    const files = { "api/draft.go": "package draft\n", "web/draft.ts": "let draft;\n" };
    for (const name of ["api", "web"]) sandbox.git("init", "-q", name);
    for (const [path, content] of Object.entries(files)) sandbox.write(path, content);
    const session = new Session(sandbox);
    session.prompt();
    session.command("./tidy.sh", { effect: () => remove(sandbox, ...Object.keys(files)) });
    expect(notice(session)).toContain("2 files");
    undo(sandbox);
    expect(contents(sandbox, files)).toEqual(files);
  });

  test.each([
    ["API_KEY=other\n", true],
    [ENV, false],
  ])("the .env of a worktree that git removes unforced, holding %j, is told of: %p", (text, isTold) => {
    const { sandbox, session } = started({}, IGNORED);
    sandbox.git("worktree", "add", "-q", "../side");
    sandbox.write("../side/.env", text);
    expect(session.beforeCommand("git worktree remove ../side").decision).toBeUndefined();
    sandbox.git("worktree", "remove", "../side");
    expect(notice(session).includes("side/.env")).toBe(isTold);
    undo(sandbox);
    expect(sandbox.read("../side/.env")).toBe(text);
  });

  test.each([
    ["curl -sSLo big.bin http://localhost/a", "deny"],
    ["wget -O big.bin http://localhost/a", "deny"],
    ["curl -C - -o big.bin http://localhost/a", undefined],
  ])("a download over a file that is too big to keep: %s", (command, decision) => {
    const limits = { "../.claude/fable.jsonc": '{"snapshots": {"maxFileMiB": 0.001, "maxIgnoredMiB": 0.01}}' };
    const { session } = started(limits, { "big.bin": "x".repeat(20_000) });
    expect(session.beforeCommand(command).decision).toBe(decision);
  });

  posixOnly.each([
    ["in a subfolder", "web", "web"],
    ["in a subfolder that the agent has left", "web", "."],
    ["on a folder around the repository", "..", "."],
  ])("the notice's command works where a session was opened %s", (_name, opened, now) => {
    const files = { ".env": ENV, "web/.env": "PORT=3000\n" };
    const { sandbox } = started({}, files);
    const session = new Session(sandbox, { cwd: sandbox.path(now) });
    session.prompt();
    session.command("./tidy.sh", { effect: () => remove(sandbox, ...Object.keys(files)) });
    const { forUser } = session.send("Stop", {}, { CLAUDE_PROJECT_DIR: sandbox.path(opened) });
    const command = /To bring it back: (.*)/.exec(forUser)[1].replace("undo", "undo --yes");
    sandbox.run(["sh", "-c", command], { cwd: opened });
    expect(contents(sandbox, files)).toEqual(files);
  });

  test("a repository that a command enters from a folder of them", () => {
    const { sandbox, session } = started({}, {}, { git: false });
    sandbox.git("init", "-q", "my api");
    sandbox.write("my api/draft.go", "package draft\n");
    session.command('cd "my api" && ./tidy.sh', { effect: () => remove(sandbox, "my api/draft.go") });
    expect(notice(session)).toContain("my api/draft.go");
    expect(undo(sandbox).stdout).toContain("my api/draft.go");
    expect(sandbox.read("my api/draft.go")).toBe("package draft\n");
  });

  test.each([
    [".", "lib", "lib/draft.c"],
    ["lib", ".", "draft.c"],
  ])("a turn that begins in %s and goes to %s", (from, to, path) => {
    const sandbox = new Sandbox();
    sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", sandbox.project, "lib");
    sandbox.commit("library");
    sandbox.write(path, "int draft;\n");
    const session = new Session(sandbox, { cwd: sandbox.path(from) });
    session.prompt();
    session.fields = { cwd: sandbox.path(to) };
    session.command("./tidy.sh", { effect: () => remove(sandbox, path) });
    expect(notice(session)).toContain("1 file");
    sandbox.fable(["undo", "--yes"], { cwd: from });
    expect(sandbox.read(path)).toBe("int draft;\n");
  });

  test.each(["--assume-unchanged", "--skip-worktree"])(
    "an edit that %s hides, in another user's repository",
    (flag) => {
      const sandbox = new Sandbox();
      sandbox.git("update-index", flag, "src/app.ts");
      sandbox.write("src/app.ts", "local settings\n");
      sandbox.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
      const session = new Session(sandbox);
      session.prompt();
      sandbox.write("src/app.ts", "export const app = 1;\n");
      follow(sandbox, notice(session));
      expect(sandbox.read("src/app.ts")).toBe("local settings\n");
    },
  );

  test("a renamed project finds its snapshots, before and after its next prompt", () => {
    const { sandbox, session } = started({}, { "draft.c": "int draft;\n" });
    session.write("feature.c", "int feature;\n");
    renameSync(sandbox.project, join(sandbox.home, "renamed"));
    sandbox.project = join(sandbox.home, "renamed");
    remove(sandbox, "draft.c", "feature.c");
    expect(sandbox.fable(["undo", "--list"]).stdout).toContain("draft.c, feature.c");
    new Session(sandbox).prompt();
    undo(sandbox);
    expect([sandbox.read("draft.c"), sandbox.read("feature.c")]).toEqual(["int draft;\n", "int feature;\n"]);
  });
});

describe.skipIf(process.platform === "win32")("snapshots go on despite", () => {
  const troubles = {
    "a name that git will not add": (sandbox) => sandbox.write("GIT~1/x", "x"),
    "a missing git-lfs": (sandbox) => {
      sandbox.write(".gitattributes", "* filter=lfs\n");
      sandbox.git("config", "--global", "filter.lfs.process", "git-lfs-is-missing");
      sandbox.git("config", "--global", "filter.lfs.required", "true");
    },
    "a folder turned into a link": (sandbox) => {
      remove(sandbox, "src");
      symlinkSync(sandbox.tmp, sandbox.path("src"));
    },
    "a pipe in a file's place": (sandbox) => {
      remove(sandbox, "src/app.ts");
      sandbox.run(["mkfifo", "src/app.ts", ".bashrc"]);
    },
    "a damaged index": (sandbox) => sandbox.write(".git/index", "damaged"),
  };
  test.each(Object.keys(troubles))("%s", (name) => {
    const sandbox = new Sandbox();
    troubles[name](sandbox);
    sandbox.write("draft.c", "int draft;\r\n");
    new Session(sandbox).prompt();
    remove(sandbox, "draft.c");
    expect(sandbox.fable(["undo", "--list", "--json"]).json().snapshots).toMatchObject([{ restore: ["draft.c"] }]);
    undo(sandbox);
    expect(sandbox.read("draft.c")).toBe("int draft;\r\n");
  });
});

posixOnly("an edit made after undo has taken its own snapshot is left alone", () => {
  const { sandbox } = started({}, { "main.c": "draft\n", "other.c": "other\n" });
  sandbox.write("main.c", "spoilt\n");
  remove(sandbox, "other.c");
  // undo asks git twice for the status: to plan, and for its own snapshot.
  const [shim, seen] = [join(sandbox.root, "shim", "git"), join(sandbox.root, "seen")];
  const edit = `case "$*" in *--porcelain*) [ -e ${seen} ] && echo typed > main.c; : > ${seen};; esac`;
  sandbox.write(shim, `#!/bin/sh\n${Bun.which("git")} "$@"; status=$?\n${edit}\nexit $status\n`, 0o755);
  sandbox.env.PATH = `${dirname(shim)}:${sandbox.env.PATH}`;
  expect(undo(sandbox)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("main.c (it changed just now)") });
  expect([sandbox.read("main.c"), sandbox.read("other.c")]).toEqual(["typed\n", "other\n"]);
});

test("the list keeps to a limit, newest first", () => {
  const { sandbox, session } = started();
  session.beforeCommand("make clean");
  expect(sandbox.fable(["undo", "--list", "--json", "--limit", "1"]).json().snapshots).toMatchObject([
    { cause: "before make clean" },
  ]);
  expect(sandbox.fable(["undo", "--list", "--limit", "1"]).stdout).not.toContain("start of a turn");
});

test("the list writes nothing", () => {
  const { sandbox, session } = started({}, IGNORED);
  session.write("feature.c", "int feature;\r\n");
  sandbox.write("later.c", "later");
  const everything = () =>
    readdirSync(sandbox.root, { recursive: true }).map((name) => [name, statSync(join(sandbox.root, name)).ctimeMs]);
  const before = everything();
  expect(sandbox.fable(["undo", "--list"]).stdout).toContain("later.c");
  expect(everything()).toEqual(before);
});

posixOnly(
  "through the real client: Write replaces .env, and cleaning takes this turn's file and ignored ones",
  async () => {
    const sandbox = new Sandbox({
      files: { ".gitignore": GITIGNORE, "tidy.sh": "git clean -qfdx -e .env -e .claude\n" },
    });
    for (const [path, content] of Object.entries(IGNORED)) sandbox.write(path, content);
    registerHooks(sandbox);
    const tool = (name, path, input = {}) => ({ tool: name, input: { file_path: sandbox.path(path), ...input } });
    const run = await runClient(sandbox, {
      prompt: ["Add the feature."],
      turns: [
        tool("Read", ".env"),
        tool("Write", ".env", { content: "API_KEY=your-key-here\n" }),
        tool("Write", "feature.c", { content: "int feature(void);\n" }),
        bash("sh tidy.sh"),
        { text: "Added; not verified." },
      ],
    });
    const all = { ...IGNORED, "feature.c": "int feature(void);\n" };
    expect([sandbox.read(".env"), Object.keys(all).filter((path) => sandbox.exists(path))]).toEqual([
      expect.stringContaining("your-key-here"),
      [".env"],
    ]);
    follow(sandbox, /This turn removed[^"\\]*/.exec(run.stdout)[0]);
    expect(contents(sandbox, all)).toEqual(all);
  },
);
