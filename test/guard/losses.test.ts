import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { examined, objectionsTo, repository } from "./fixture.ts";

const dirty = repository("dirty", true);
const onUnix = test.skipIf(process.platform === "win32");
const lostBy = async (command, sandbox) => (await objectionsTo(command, sandbox)).flatMap(({ lost }) => lost);
const rulesOf = async (command, sandbox) => (await objectionsTo(command, sandbox)).map(({ rule }) => rule);

test("a denial lists what would be lost, and nothing else", async () => {
  const sandbox = repository("dirty");
  expect(await lostBy("rm -rf src notes docs dist .env", sandbox)).toEqual([
    "src/app.ts (uncommitted changes)",
    "notes/idea.md (untracked)",
    ".env (ignored by git)",
  ]);
  expect(await lostBy("git branch -D merged feature", sandbox)).toEqual(["feature (1 commit found nowhere else)"]);
  expect(await lostBy("git stash clear", sandbox)).toEqual([expect.stringContaining("stash@{0}: WIP on main")]);
});

test("harm that rests on an empty variable is the user's to decide", async () => {
  const sandbox = repository("clean");
  expect(await rulesOf("rm -rf /*", sandbox)).toEqual(["guard-catastrophe"]);
  const [objection] = await objectionsTo('rm -rf "$OUT"/*', sandbox);
  expect(objection).toMatchObject({ rule: "guard-loss", what: expect.stringContaining("OUT") });
});

test("a loss that comes from a failing cd says so", async () => {
  const [objection] = await objectionsTo("cd build; rm -rf *", repository("dirty"));
  expect(objection.instead).toContain("build does not exist");
});

test("names with spaces, brackets, quotes and other scripts are judged as they are", async () => {
  const sandbox = repository("clean");
  for (const path of ["my notes/größe 你好.md", "app/[id]/page.tsx", "-rf/it's.txt"]) sandbox.write(path, "text\n");
  expect(await lostBy('rm -r "my notes" "app/[id]"/* -- -rf', sandbox)).toHaveLength(3);
  expect(await lostBy("git clean -fd", sandbox)).toHaveLength(3);
});

test("build output is disposable, and sources in a folder of the same name are not", async () => {
  const sandbox = new Sandbox({ files: { ".gitignore": "data/\nbin/\nserver\n", "build/make.sh": "old\n" } });
  for (const path of ["build/new.sh", "target/debug/app", "bin/tool", "data/raw/a.csv", "run.log"])
    sandbox.write(path, "text\n");
  sandbox.write("server", "compiled", 0o755);
  expect(await lostBy("rm -rf build target bin run.log data/raw", sandbox)).toEqual([
    "build/new.sh (untracked)",
    "data/raw/a.csv (ignored by git)",
  ]);
});

test("a Python environment is disposable under any name", async () => {
  const sandbox = new Sandbox({ files: { ".gitignore": ".env\n" } });
  for (const folder of [".env", "py312"]) {
    for (const name of ["pyvenv.cfg", "bin/activate"]) sandbox.write(`${folder}/${name}`, "text\n");
  }
  expect(await lostBy("rm -rf .env py312", sandbox)).toEqual([]);
});

test("a Python environment does not make the sources around it disposable", async () => {
  const sandbox = repository("dirty");
  for (const name of ["pyvenv.cfg", "CACHEDIR.TAG"]) sandbox.write(`src/${name}`, "text\n");
  expect(await lostBy("rm -rf src", sandbox)).toContain("src/app.ts (uncommitted changes)");
});

test("a filter by date looks at the time that it names", async () => {
  const sandbox = repository("dirty");
  const longAgo = new Date(2020, 0, 1);
  const counts = async (...commands) => {
    const found = [];
    for (const command of commands) {
      utimesSync(join(sandbox.project, "notes/idea.md"), longAgo, new Date());
      found.push((await objectionsTo(command, sandbox, command.startsWith("find") ? "Bash" : "PowerShell")).length);
    }
    return found;
  };
  expect(await counts("find notes -mtime -30 -delete", "find notes -mtime +30 -delete")).toEqual([1, 0]);
  const older = (time) => `gci notes | ? { $_.${time} -lt (Get-Date).AddDays(-30) } | ri`;
  expect(await counts(older("LastAccessTime"), older("LastWriteTime"))).toEqual([1, 0]);
});

test("a project that lies under a cache or a build folder is not disposable for that", async () => {
  const sandbox = new Sandbox({ files: {}, git: false });
  sandbox.project = join(sandbox.home, ".cache", "build", "app");
  sandbox.write("notes/idea.md", "text\n");
  expect(await lostBy("rm -rf notes", sandbox)).toEqual(["notes/idea.md (in no repository)"]);
  sandbox.git("init", "-q");
  expect(await lostBy("rm -rf notes", sandbox)).toEqual(["notes/idea.md (untracked)"]);
});

test("outside git, a folder with files is a loss, and one file or an empty folder is not", async () => {
  const sandbox = new Sandbox({ git: false });
  mkdirSync(sandbox.path("empty"));
  expect(await rulesOf("rm -rf src", sandbox)).toEqual(["guard-loss"]);
  expect(await rulesOf("rm src/*", sandbox)).toEqual(["guard-loss"]);
  expect(await rulesOf("rm -rf src/app.ts empty", sandbox)).toEqual([]);
});

test("another repository is asked about its own files and commits", async () => {
  const sandbox = repository("clean");
  sandbox.git("clone", "-q", "-b", "main", join(sandbox.root, "origin.git"), "../other");
  expect(await rulesOf("rm -rf ../other", sandbox)).toEqual([]);
  sandbox.write("../other/README.md", "changed\n");
  expect(await lostBy("git -C ../other reset --hard", sandbox)).toEqual([
    "~/code/other/README.md (uncommitted changes)",
  ]);
  sandbox.git("-C", "../other", "commit", "-qam", "change");
  expect(await lostBy("rm -rf ../other", sandbox)).toEqual(["~/code/other (1 commit on no remote)"]);
});

test("a worktree or a submodule is judged by the work in it", async () => {
  const sandbox = repository("clean");
  sandbox.git("worktree", "add", "-q", "../tree", "feature");
  sandbox.git(
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    "-b",
    "main",
    join(sandbox.root, "origin.git"),
    "libs/sub",
  );
  sandbox.commit("add a submodule");
  const commands = [
    "git worktree remove --force tree",
    "rm -rf ../tree",
    "rm -rf libs",
    "git submodule deinit -f libs/sub",
  ];
  for (const command of commands) expect(await rulesOf(command, sandbox)).toEqual([]);
  for (const folder of ["../tree", "libs/sub"]) sandbox.write(`${folder}/README.md`, "changed\n");
  for (const command of commands)
    expect(await lostBy(command, sandbox)).toEqual([expect.stringContaining("README.md")]);
});

test("a squashed branch and an applied stash lose nothing", async () => {
  const sandbox = repository("dirty");
  sandbox.git("merge", "-q", "--squash", "feature");
  sandbox.commit("squash");
  sandbox.git("stash", "apply", "-q");
  expect(await lostBy("git branch -D feature; git stash drop", sandbox)).toEqual([]);
});

test("a branch named like a changed folder is switched to, and staged work survives a restore", async () => {
  const sandbox = repository("dirty");
  expect(await rulesOf("git checkout src", sandbox)).toEqual(["guard-loss"]);
  sandbox.git("branch", "src");
  expect(await rulesOf("git checkout src", sandbox)).toEqual([]);
  sandbox.git("add", "src");
  expect(await rulesOf("git restore src", sandbox)).toEqual([]);
  expect(await rulesOf("git reset --hard", sandbox)).toEqual(["guard-loss"]);
});

onUnix("a link is deleted as a link, and followed only where rm follows it", async () => {
  const sandbox = repository("dirty");
  symlinkSync(sandbox.home, join(sandbox.tmp, "home"));
  symlinkSync(sandbox.path("notes"), sandbox.path("dist/link"));
  expect(await rulesOf("rm -rf $TMPDIR/home dist/link dist", sandbox)).toEqual([]);
  expect(await rulesOf("rm -rf $TMPDIR/home/", sandbox)).toEqual(["guard-catastrophe"]);
  expect(await rulesOf("rm -rf $TMPDIR/home/code", sandbox)).toEqual(["guard-catastrophe"]);
  expect(await lostBy("rm -rf dist/link/*", sandbox)).toEqual(["notes/idea.md (untracked)"]);
});

onUnix("no program that the repository configures is run, and its index is not written", async () => {
  const sandbox = repository("dirty");
  sandbox.write("../trap.sh", `#!/bin/sh\ntouch "${sandbox.path("../sprung")}"\ncat\n`, 0o755);
  sandbox.write(".git/info/attributes", "* filter=trap diff=trap\n");
  for (const key of ["core.fsmonitor", "filter.trap.clean", "diff.trap.textconv", "diff.external"]) {
    sandbox.git("config", key, sandbox.path("../trap.sh"));
  }
  utimesSync(sandbox.path("src/util.ts"), 1, 1);
  const index = sandbox.read(".git/index");
  const command =
    "git stash drop; git branch -D feature; git diff --name-only | xargs rm; git clean -fd; git reset --hard";
  expect((await objectionsTo(command, sandbox)).length).toBeGreaterThan(3);
  expect(sandbox.exists("../sprung")).toBe(false);
  expect(sandbox.read(".git/index")).toBe(index);
});

describe("when things are broken", () => {
  onUnix("a discard that git cannot answer for in time is denied, and later catastrophes are still seen", () => {
    const sandbox = repository("clean");
    sandbox.write("../slow/git", "#!/bin/sh\nexec sleep 30\n", 0o755);
    sandbox.env.PATH = [sandbox.path("../slow"), sandbox.env.PATH].join(delimiter);
    const session = new Session(sandbox);
    expect(session.beforeCommand("git reset --hard").reason).toContain("not time to find out");
    expect(session.beforeCommand("git reset --hard; rm -rf dist ~").reason).toContain("guard-catastrophe");
  });

  test("a repository of dubious ownership is still asked", async () => {
    const sandbox = repository("dirty");
    sandbox.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
    expect(await lostBy("git reset --hard", sandbox)).toEqual(["src/app.ts (uncommitted changes)"]);
  });

  test("a held index.lock changes nothing", async () => {
    const sandbox = repository("dirty");
    sandbox.write(".git/index.lock", "");
    expect(await rulesOf("git reset --hard", sandbox)).toEqual(["guard-loss"]);
  });

  test("without git, a folder of files or a discard is a loss, and build output is not", () => {
    const sandbox = repository("dirty");
    sandbox.env.PATH = sandbox.tmp;
    const session = new Session(sandbox);
    for (const command of ["rm -rf notes", "git reset --hard", "git clean -fd", "git checkout src"])
      expect([command, session.beforeCommand(command).decision]).toEqual([command, "deny"]);
    expect(session.beforeCommand("git checkout feature").decision).toBeUndefined();
    expect(session.beforeCommand("rm -rf dist node_modules").decision).toBeUndefined();
  });

  test("without a home, state or a readable config, the guard keeps judging", () => {
    const sandbox = repository("dirty");
    sandbox.write(".fable/config.jsonc", "{ broken");
    Object.assign(sandbox.env, {
      HOME: undefined,
      USERPROFILE: undefined,
      FABLE_STATE_DIR: sandbox.path("README.md/state"),
    });
    const session = new Session(sandbox);
    for (const command of ["rm -rf ~", "git reset --hard", "git reset --hard"]) {
      expect(session.beforeCommand(command).decision).toBe("deny");
    }
  });
});

test("what `git submodule foreach` runs is judged in each submodule", async () => {
  const sandbox = repository("dirty");
  sandbox.git("clone", "-q", ".", "vendor/lib");
  sandbox.write(".gitmodules", '[submodule "lib"]\n\tpath = vendor/lib\n');
  expect(await lostBy("git submodule foreach git reset --hard", sandbox)).toEqual([]);
  sandbox.write("vendor/lib/README.md", "changed\n");
  for (const command of ["git submodule foreach git reset --hard", "git submodule -q foreach 'git checkout .'"]) {
    expect(await lostBy(command, sandbox)).toEqual(["vendor/lib/README.md (uncommitted changes)"]);
  }
});

test.each([
  "ls -t src/* | tail -n +2 | xargs rm",
  'for f in src/*; do [ "$f" = src/util.ts ] || rm "$f"; done',
  'for f in notes/*.md; do rm -rf "${f%.md}"; done',
  'for d in */; do (cd "$d" && git clean -fd); done',
  "npm test && git commit -am green; git reset --hard",
  'docker run --rm -v "$PWD":/app alpine rm -rf /app/notes',
])("what %j takes is in doubt, so it gets a snapshot and no denial", async (command) => {
  expect(await examined(command, dirty)).toMatchObject({ objections: [], touched: [dirty.project] });
});

test("a branch that was squashed into a trunk loses nothing, even after the trunk has moved on", async () => {
  const sandbox = repository("clean");
  sandbox.git("switch", "-q", "feature");
  sandbox.write("src/feature.ts", "export const feature = 2;\n");
  sandbox.commit("go on");
  sandbox.git("switch", "-q", "main");
  sandbox.git("merge", "-q", "--squash", "feature");
  sandbox.commit("squash");
  sandbox.write("src/feature.ts", "export const feature = 3;\n");
  sandbox.commit("move on");
  sandbox.git("push", "-q");
  sandbox.git("reset", "-q", "--hard", "HEAD~2");
  expect(await lostBy("git branch -D feature", sandbox)).toEqual([]);
});

test("a fresh orphan branch may be emptied, but for what no branch holds", async () => {
  const sandbox = repository("clean");
  sandbox.git("checkout", "-q", "--orphan", "pages");
  expect(await lostBy("git rm -rf .", sandbox)).toEqual([]);
  sandbox.write("README.md", "new words\n");
  sandbox.git("add", "README.md");
  expect(await lostBy("git rm -rf .", sandbox)).toEqual(["README.md (uncommitted changes)"]);
});

test("lock files that a build has changed may be reverted", async () => {
  const names = ["Cargo.lock", "package-lock.json", "go.work.sum", "Package.resolved", "app/packages.lock.json"];
  const sandbox = new Sandbox({ files: Object.fromEntries(names.map((name) => [name, "old\n"])) });
  for (const name of names) sandbox.write(name, "new\n");
  expect(await examined("git checkout -- .", sandbox)).toMatchObject({ objections: [], touched: [sandbox.project] });
});

test("a clean after a stash takes what only the edited .gitignore hid, and the advice is not to stash", async () => {
  const sandbox = repository("clean");
  sandbox.write(".gitignore", `${sandbox.read(".gitignore")}uploads/\n`);
  sandbox.write("uploads/photo.jpg", "bytes\n");
  expect(await lostBy("git clean -fd", sandbox)).toEqual([]);
  for (const stash of ["git stash", "git stash -u"]) {
    expect(await objectionsTo(`${stash} && git clean -fd`, sandbox)).toMatchObject([
      { lost: ["uploads/photo.jpg (ignored by git)"], instead: expect.not.stringContaining("stash") },
    ]);
  }
  expect(await lostBy("git stash -a && git clean -fd", sandbox)).toEqual([]);
});

test("work in a submodule counts where git is told to recurse", async () => {
  const sandbox = repository("clean");
  const origin = join(sandbox.root, "origin.git");
  sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-b", "main", origin, "sub");
  sandbox.commit("add a submodule");
  sandbox.write("sub/README.md", "changed\n");
  const lost = ["sub/README.md (uncommitted changes)"];
  expect(await lostBy("git reset --hard", sandbox)).toEqual([]);
  expect(await lostBy("git reset --hard --recurse-submodules", sandbox)).toEqual(lost);
  expect(await lostBy("git submodule update --force", sandbox)).toEqual(lost);
  sandbox.git("config", "submodule.recurse", "true");
  expect(await lostBy("git reset --hard", sandbox)).toEqual(lost);
  expect(await lostBy("git checkout -- src", sandbox)).toEqual([]);
  expect(await objectionsTo("git stash -u && git reset --hard", sandbox)).toMatchObject([
    { lost, instead: expect.stringContaining("inside the submodule") },
  ]);
  expect(await lostBy("git -C sub stash && git reset --hard", sandbox)).toEqual([]);
});

describe("what passes on the strength of a copy", () => {
  function withFiles(bytes) {
    const sandbox = new Sandbox({ files: { ".gitignore": "outputs/\nbuild/\n*.log\n*.bak\n" } });
    sandbox.write(join(sandbox.configDir, "fable.jsonc"), '{"snapshots": {"maxIgnoredMiB": 1, "maxFileMiB": 1}}');
    for (const path of ["../photos.tar", "outputs/model.bin", "db.bak", "build/app", "run.log"])
      sandbox.write(path, "x".repeat(bytes));
    return sandbox;
  }
  const takers = [
    "rm ../photos.tar",
    "tar cf ~/photos.tar .",
    "echo x > ../photos.tar",
    "rm -r outputs",
    "rm db.bak",
    "cp a db.bak",
  ];

  test("is stopped when it is old and too big to keep", async () => {
    const sandbox = withFiles(2 * 1024 * 1024);
    for (const command of takers) {
      const objections = await objectionsTo(command, sandbox);
      expect([command, objections]).toMatchObject([command, [{ what: expect.stringContaining("more than 1 MiB") }]]);
    }
    for (const command of ["rm -r build run.log", "mv ../photos.tar ../old.tar", "echo x >> db.bak"])
      expect([command, await objectionsTo(command, sandbox)]).toEqual([command, []]);
    const session = new Session(sandbox);
    session.prompt();
    session.command("./fetch.sh", { effect: () => sandbox.write("../new.tar", "x".repeat(2 * 1024 * 1024)) });
    expect(session.beforeCommand("rm ../new.tar").decision).toBeUndefined();
  });

  test.each(["rm ../photos.tar", "echo y > ../photos.tar"])("comes back after %s", (command) => {
    const sandbox = withFiles(10);
    const session = new Session(sandbox);
    session.prompt();
    expect(session.beforeCommand(command).decision).toBeUndefined();
    if (command.startsWith("rm")) rmSync(sandbox.path("../photos.tar"));
    else sandbox.write("../photos.tar", "y\n");
    sandbox.fable(["undo", "--yes"]);
    expect(sandbox.read("../photos.tar")).toBe("x".repeat(10));
  });
});

test.each([".claude", ".codex", ".copilot", ".gemini"])("a client's folder ~/%s is known by name", async (folder) => {
  expect(await objectionsTo(`rm -rf ~/${folder}`, repository("clean"))).toMatchObject([
    { rule: "guard-loss", what: `delete ~/${folder}: a coding agent's settings and history` },
  ]);
});
