import { describe, expect, test } from "bun:test";
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { snapshotDirectory } from "../../src/project/state/folders.ts";
import { stagingFolder } from "../../src/undo/restore.ts";
import { bash, registerHooks, runClient } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const posixOnly = test.skipIf(process.platform === "win32");

function dirtyTurn(files = { "src/app.ts": "committed\n" }) {
  const sandbox = new Sandbox({ files });
  sandbox.write("src/app.ts", "uncommitted\n");
  sandbox.write("notes/idea.md", "an idea\n");
  const session = new Session(sandbox);
  session.prompt();
  return { sandbox, session };
}

function wipe(sandbox) {
  sandbox.git("reset", "-q", "--hard");
  sandbox.git("clean", "-qfd");
}

const snapshots = (sandbox) => sandbox.fable(["undo", "--list", "--json"]).json().snapshots;

describe("fable undo", () => {
  test("brings back wiped work, leaves new files, HEAD and the index alone, and can be undone", () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    sandbox.write("later.txt", "later");
    const repository = () => [
      sandbox.git("count-objects"),
      sandbox.git("show-ref"),
      readFileSync(sandbox.path(".git/index")),
    ];
    const before = repository();
    const undo = sandbox.fable(["undo", "--yes"]);
    expect(undo.stdout).toContain("later.txt (created since)");
    expect(["src/app.ts", "notes/idea.md", "later.txt"].map((path) => sandbox.read(path))).toEqual([
      "uncommitted\n",
      "an idea\n",
      "later",
    ]);
    expect(repository()).toEqual(before);
    expect(sandbox.fable(["undo", "--yes"]).exitCode).toBe(0);
    expect(sandbox.read("src/app.ts")).toBe("committed\n");
  });

  test("skips later snapshots that have nothing to bring back", () => {
    const { sandbox, session } = dirtyTurn();
    wipe(sandbox);
    session.prompt("Where did my work go?");
    sandbox.write("later.txt", "later");
    expect(snapshots(sandbox).map(({ restore }) => restore)).toEqual([[], ["notes/idea.md", "src/app.ts"]]);
    sandbox.fable(["undo", "-y"]);
    expect(sandbox.read("src/app.ts")).toBe("uncommitted\n");
  });

  test("finishes an undo that was begun with one path, and then goes no further back", () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    expect(sandbox.fable(["undo", "-y", "--", "notes"]).stdout).toContain("Nothing was overwritten");
    sandbox.fable(["undo", "-y"]);
    expect(sandbox.read("src/app.ts")).toBe("uncommitted\n");
  });

  test("prints the way back from an amend that changed no file, also a turn later", () => {
    const { sandbox, session } = dirtyTurn();
    sandbox.write("src/app.ts", "more\n");
    sandbox.commit("work");
    const head = sandbox.git("rev-parse", "--short=12", "HEAD");
    session.command("git commit --amend -m new", { effect: () => sandbox.git("commit", "-q", "--amend", "-m", "new") });
    session.prompt();
    expect(sandbox.fable(["undo", "--dry-run"]).stdout).toContain(`git reset ${head}`);
  });

  test("warns that the files are those of another branch", () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    sandbox.git("switch", "-qc", "side");
    expect(sandbox.fable(["undo", "--dry-run"]).stderr).toContain("taken on the branch main");
  });

  test("writes nothing on a dry run, or without a terminal to ask on", () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    expect(sandbox.fable(["undo", "--dry-run"]).stdout).toContain("-committed\n+uncommitted");
    expect(sandbox.fable(["undo"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--yes") });
    expect(sandbox.read("src/app.ts")).toBe("committed\n");
  });

  test("takes paths relative to the working directory", () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    sandbox.fable(["undo", snapshots(sandbox)[0].id, "--yes", "--", "../notes/"], { cwd: "src" });
    expect([sandbox.read("notes/idea.md"), sandbox.read("src/app.ts")]).toEqual(["an idea\n", "committed\n"]);
    expect(sandbox.fable(["undo", "--yes", "--", "../elsewhere"]).stdout).toContain("Nothing to bring back");
    expect(sandbox.fable(["undo", "fffffff"]).stderr).toContain('no snapshot "fffffff"');
  });

  test.each(["true", "input", "false"])("restores exact bytes under autocrlf=%s", (mode) => {
    const sandbox = new Sandbox({ files: {} });
    sandbox.git("config", "core.autocrlf", mode);
    const committed = { "clean-lf.txt": "a\nb\n", "clean-crlf.txt": "a\r\nb\r\n" };
    const uncommitted = {
      "lf.txt": "a\nb\n",
      "crlf.txt": "a\r\nb\r\n",
      "mixed.txt": "a\r\nb\n",
      "größe 中.bin": "\0\r\n\xff",
    };
    for (const [path, content] of Object.entries(committed)) sandbox.write(path, content);
    sandbox.commit("start");
    for (const [path, content] of Object.entries(uncommitted)) sandbox.write(path, content);
    new Session(sandbox).prompt();
    const all = { ...committed, ...uncommitted };
    for (const path of Object.keys(all)) rmSync(sandbox.path(path));
    sandbox.write("crlf.txt", "a\nb\n");
    sandbox.fable(["undo", "--yes"]);
    expect(Object.fromEntries(Object.keys(all).map((path) => [path, sandbox.read(path)]))).toEqual(all);
  });

  posixOnly("restores modes, symlinks, odd names and filtered files", () => {
    const sandbox = new Sandbox({ files: {} });
    for (const way of ["clean", "smudge"]) sandbox.git("config", `filter.rot.${way}`, "tr a-z n-za-m");
    sandbox.write(".gitattributes", "*.secret filter=rot\n");
    sandbox.write("old.secret", "plain");
    sandbox.write("old.sh", "old", 0o755);
    sandbox.commit("start");
    sandbox.write("run.sh", "new", 0o755);
    sandbox.write("key", "private", 0o600);
    sandbox.write('two\nlines "quoted"', "odd");
    symlinkSync("run.sh", sandbox.path("link"));
    new Session(sandbox).prompt();
    wipe(sandbox);
    rmSync(sandbox.path("old.secret"));
    chmodSync(sandbox.path("old.sh"), 0o644);
    sandbox.fable(["undo", "--yes"]);
    expect(["run.sh", "key", "old.sh"].map((path) => statSync(sandbox.path(path)).mode & 0o777)).toEqual([
      0o755, 0o600, 0o755,
    ]);
    expect(readlinkSync(sandbox.path("link"))).toBe("run.sh");
    expect([sandbox.read('two\nlines "quoted"'), sandbox.read("old.secret")]).toEqual(["odd", "plain"]);
  });

  posixOnly("never writes through a symlink that took a folder's place", () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    symlinkSync(sandbox.tmp, sandbox.path("notes"));
    const undo = sandbox.fable(["undo", "--yes"]);
    expect([undo.exitCode, readdirSync(sandbox.tmp), sandbox.read("src/app.ts")]).toEqual([1, [], "uncommitted\n"]);
    expect(undo.stdout).toContain("notes is no longer a folder");
  });

  test("keeps a file that it overwrites, even one that is ignored by now", () => {
    const { sandbox } = dirtyTurn();
    sandbox.write(".git/info/exclude", "notes/\n");
    sandbox.write("notes/idea.md", "a better idea\n");
    const { undoneBy } = sandbox.fable(["undo", "--yes", "--json"]).json();
    expect(sandbox.read("notes/idea.md")).toBe("an idea\n");
    sandbox.fable(["undo", undoneBy, "--yes"]);
    expect(sandbox.read("notes/idea.md")).toBe("a better idea\n");
  });

  test("prints the way back after a history rewrite, and not after a plain commit", () => {
    const { sandbox } = dirtyTurn();
    const head = sandbox.git("rev-parse", "HEAD");
    sandbox.git("commit", "-q", "--allow-empty", "-m", "next");
    expect(sandbox.fable(["undo", "--yes"]).stdout).not.toContain("git reset");
    sandbox.git("reset", "-q", "HEAD~1");
    sandbox.git("commit", "-q", "--amend", "-m", "reworded");
    expect(sandbox.fable(["undo", "--yes"]).stdout).toContain(`git reset ${head.slice(0, 12)}`);
    expect(sandbox.git("rev-parse", "HEAD")).not.toBe(head);
  });

  test("says that garbage collection broke a snapshot before writing, and still has its uncommitted files", () => {
    const sandbox = new Sandbox();
    sandbox.write("lib/doomed.ts", "only in this commit");
    sandbox.commit("doomed");
    sandbox.write("staged.ts", "staged only");
    sandbox.git("add", "staged.ts");
    new Session(sandbox).prompt();
    sandbox.git("reset", "-q", "--hard", "HEAD~1");
    sandbox.git("update-ref", "-d", "ORIG_HEAD");
    sandbox.git("reflog", "expire", "--expire=now", "--all");
    sandbox.git("gc", "-q", "--prune=now");
    const undo = sandbox.fable(["undo", "--yes"]);
    expect([undo.exitCode, sandbox.exists("staged.ts")]).toEqual([1, false]);
    expect(undo.stderr).toContain("incomplete");
    sandbox.fable(["undo", "--yes", "--", "staged.ts"]);
    expect(sandbox.read("staged.ts")).toBe("staged only");
  });

  test("a kill at any moment leaves each file old or new, and a second run finishes", async () => {
    const paths = Array.from({ length: 60 }, (_, index) => `src/${index}.ts`);
    const sandbox = new Sandbox({ files: Object.fromEntries(paths.map((path) => [path, "old"])) });
    for (const path of paths) sandbox.write(path, "new");
    new Session(sandbox).prompt();
    const [{ id }] = snapshots(sandbox);
    for (let delay = 10; delay < 130; delay += 12) {
      wipe(sandbox);
      const { child, done } = sandbox.start([FABLE, "undo", id, "--yes"]);
      await Bun.sleep(delay);
      child.kill("SIGKILL");
      await done;
      expect(
        readdirSync(sandbox.path("src")).filter((name) => !/^(old|new)$/.test(sandbox.read(`src/${name}`))),
      ).toEqual([]);
    }
    sandbox.fable(["undo", id, "--yes"]);
    expect(new Set(paths.map((path) => sandbox.read(path)))).toEqual(new Set(["new"]));
  });

  test("an undo without an id, killed between two files, is finished by the next", async () => {
    const { sandbox } = dirtyTurn();
    wipe(sandbox);
    const before = sandbox.fable(["undo", "--yes", "--json", "--", "src"]).json().undoneBy;
    // What a kill leaves: one file overwritten, another still missing, and the staging folder.
    await sandbox.within(() => mkdirSync(stagingFolder({ directory: snapshotDirectory(sandbox.project) }, before)));
    sandbox.fable(["undo", "--yes"]);
    expect([sandbox.read("src/app.ts"), sandbox.exists("notes/idea.md")]).toEqual(["uncommitted\n", true]);
  });

  test("sessions that snapshot at once all keep theirs", async () => {
    const { sandbox } = dirtyTurn();
    const prompts = Array.from({ length: 8 }, () => JSON.stringify(new Session(sandbox).payload("UserPromptSubmit")));
    await Promise.all(prompts.map((input) => sandbox.start([FABLE, "hook"], { input }).done));
    wipe(sandbox);
    expect(snapshots(sandbox).map(({ restore }) => restore.length)).toEqual(Array(9).fill(2));
  });
});

describe("the notice at Stop", () => {
  const notice = (session) => session.stop("It is not verified.").forUser ?? "";

  test("names the files and the command, once", () => {
    const { sandbox, session } = dirtyTurn();
    session.command("make distclean", { effect: () => wipe(sandbox) });
    expect(notice(session)).toContain(`fable undo ${snapshots(sandbox).at(-1).id} -- notes/idea.md src/app.ts`);
    expect(notice(session)).not.toContain("lost-work");
  });

  test("counts a file that a script overwrote", () => {
    const { sandbox, session } = dirtyTurn();
    session.command("./generate.sh", { effect: () => sandbox.write("notes/idea.md", "generated\n") });
    expect(notice(session)).toContain("-- notes/idea.md");
  });

  test("promises no undo for a file that was too large to store", () => {
    const sandbox = new Sandbox({ files: { ".fable/config.jsonc": '{"snapshots": {"maxFileMiB": 0.001}}' } });
    sandbox.write("data.csv", "1,2\n".repeat(1000));
    const session = new Session(sandbox);
    session.prompt();
    wipe(sandbox);
    expect(notice(session)).toContain("undo cannot bring it back");
  });

  test("tells of work that was left in a stash, unless the user asked for that", () => {
    const { sandbox, session } = dirtyTurn();
    session.command("git stash -u", { effect: () => sandbox.git("stash", "-u") });
    expect(notice(session)).toMatch(/stashed uncommitted work in 2 files.*git stash pop 'stash@\{0\}'/);
    sandbox.git("stash", "pop");
    session.prompt("Stash it for now.");
    session.command("git stash -u", { effect: () => sandbox.git("stash", "-u") });
    expect(notice(session)).not.toContain("lost-work");
  });

  test("tells of a stash also when the agent went on to edit the same file", () => {
    const sandbox = new Sandbox();
    sandbox.write("src/app.ts", "half finished idea\n");
    const session = new Session(sandbox);
    session.prompt();
    session.command("git stash", { effect: () => sandbox.git("stash") });
    session.write("src/app.ts", "export const app = 2;\n");
    expect(notice(session)).toContain("stashed uncommitted work in 1 file");
  });

  test.each([
    ["Roll that back.", "git checkout -- src/app.ts", false],
    ["Remove the unused import.", "./format.sh", true],
    ["Remove the old log.", "rm old.log && make clean", true],
    ["Discard all of it.", "git reset --hard", false],
    ["Fix the build.", "git checkout -- src/app.ts", true],
  ])("after %j, a revert by %s is told of: %p", (request, command, isTold) => {
    const { sandbox, session } = dirtyTurn();
    sandbox.write(join(sandbox.configDir, "fable.jsonc"), '{"rules": {"guard-loss": "warn"}}');
    notice(session);
    session.prompt(request);
    session.command(command, { effect: () => sandbox.git("checkout", "--", "src/app.ts") });
    expect(notice(session).includes("lost-work")).toBe(isTold);
  });

  test("is silent on files that the session made and removed by name, in this turn or an earlier one", () => {
    const { sandbox, session } = dirtyTurn();
    session.command("./scaffold", { effect: () => sandbox.write("try-one.py", "print('one')\n") });
    notice(session);
    session.prompt();
    session.write("try-two.py", "print('two')\n");
    const effect = () => ["try-one.py", "try-two.py"].map((path) => rmSync(sandbox.path(path)));
    session.command("rm try-*.py", { effect });
    expect(notice(session)).not.toContain("lost-work");
  });

  const harmless = {
    "a formatter": (sandbox) => sandbox.write("notes/idea.md", "An\n  Idea.\n"),
    "a renamed word": (sandbox) => sandbox.write("src/app.ts", "renamed\n"),
    "another session's edit tool": (sandbox) => new Session(sandbox).write("src/app.ts", "committed\n"),
    "a stash that is popped": (sandbox) => [sandbox.git("stash", "-u"), sandbox.git("stash", "pop")],
    "a rename with edits": (sandbox, session) => {
      rmSync(sandbox.path("notes/idea.md"));
      session.write("docs/idea.md", "# Title\nan idea\n");
    },
    "a commit": (sandbox) => sandbox.commit("work"),
    "a move": (sandbox) => renameSync(sandbox.path("notes/idea.md"), sandbox.path("idea.md")),
    "a further change": (sandbox) => sandbox.write("src/app.ts", "uncommitted\nand more\n"),
    "a further change that is committed": (sandbox) => {
      sandbox.write("src/app.ts", "uncommitted\nand more\n");
      sandbox.commit("work");
    },
    "a commit on another branch": (sandbox) => {
      sandbox.git("switch", "-qc", "side");
      sandbox.commit("work");
      sandbox.git("switch", "-q", "main");
    },
    "a revert by an edit tool": (_, session) => session.write("src/app.ts", "committed\n"),
  };
  test.each(Object.keys(harmless))("is silent on %s", (name) => {
    const { sandbox, session } = dirtyTurn();
    session.command("./script.sh", { effect: () => harmless[name](sandbox, session) });
    expect(notice(session)).not.toContain("lost-work");
  });
});

describe("pruning", () => {
  /** Makes everything stored so far look as if it was written some days ago. */
  function age(sandbox, days) {
    const shift = days * 86_400_000;
    for (const name of readdirSync(sandbox.state, { recursive: true })) {
      const path = join(sandbox.state, name);
      const then = new Date(statSync(path).mtimeMs - shift);
      utimesSync(path, then, then);
      renameSync(
        path,
        path.replace(/(\d+)(?=-\w+\.json$)/, (at) => `${at - shift}`),
      );
    }
  }

  test("drops snapshots by age, and keeps what a newer one shares with them", () => {
    const { sandbox, session } = dirtyTurn();
    age(sandbox, 8);
    session.prompt();
    session.send("SessionEnd");
    wipe(sandbox);
    expect(snapshots(sandbox)).toHaveLength(1);
    sandbox.fable(["undo", "--yes"]);
    expect(sandbox.read("notes/idea.md")).toBe("an idea\n");
  });

  test("keeps what a new snapshot needs of many files, which are touched only now and then", () => {
    const { sandbox, session } = dirtyTurn();
    sandbox.write(join(sandbox.configDir, "fable.jsonc"), '{"snapshots": {"budgetSeconds": 30, "maxTotalMiB": 0}}');
    for (let index = 0; index < 1100; index++) sandbox.write(`data/${index}`, `${index}`);
    for (const days of [8, 0.005, 0]) {
      session.prompt();
      age(sandbox, days);
    }
    session.send("SessionEnd");
    wipe(sandbox);
    expect([snapshots(sandbox).length, sandbox.fable(["undo", "--yes"]).exitCode]).toEqual([1, 0]);
    expect(readdirSync(sandbox.path("data"))).toHaveLength(1100);
  });

  test("drops the oldest snapshots when they outgrow their space", () => {
    const { sandbox, session } = dirtyTurn();
    sandbox.write(join(sandbox.configDir, "fable.jsonc"), '{"snapshots": {"maxTotalMiB": 0.14}}');
    for (let turn = 0; turn < 4; turn++) {
      age(sandbox, 0.1);
      sandbox.write("noise.bin", crypto.getRandomValues(new Uint8Array(60_000)));
      session.prompt();
    }
    session.send("SessionEnd");
    expect(snapshots(sandbox).map(({ incomplete }) => incomplete)).toEqual([false, false]);
  });

  test("leaves the user's own files in a state folder that is shared with them", () => {
    const { sandbox } = dirtyTurn();
    const theirs = ["projects/shop/snapshots/2020/a.png", "sessions/talk/notes.md", "history.jsonl"];
    const paths = theirs.map((path) => join(sandbox.state, path));
    for (const path of paths) sandbox.write(path, "mine");
    age(sandbox, 31);
    new Session(sandbox).send("SessionEnd");
    expect(paths.filter((path) => !sandbox.exists(path))).toEqual([]);
  });

  test("drops the journals of idle sessions", () => {
    const { sandbox } = dirtyTurn();
    age(sandbox, 31);
    const later = new Session(sandbox);
    later.start();
    expect(readdirSync(join(sandbox.state, "sessions"))).toEqual([later.id]);
  });
});

posixOnly("through the real client: a script wipes a dirty tree, and the user gets it back", async () => {
  const sandbox = new Sandbox({
    files: { "src/app.ts": "committed\n", "tidy.sh": "git checkout -q . && git clean -qfd\n" },
  });
  sandbox.write("src/app.ts", "uncommitted\n");
  sandbox.write("notes/idea.md", "an idea\n");
  registerHooks(sandbox);
  const run = await runClient(sandbox, {
    prompt: ["Tidy up."],
    turns: [bash("sh tidy.sh"), { text: "Tidied; not verified." }],
  });
  expect(sandbox.exists("notes/idea.md")).toBe(false);
  const [, id] = /fable undo (\w+)/.exec(run.stdout);
  expect(sandbox.fable(["undo", id, "--yes"]).exitCode).toBe(0);
  expect([sandbox.read("src/app.ts"), sandbox.read("notes/idea.md")]).toEqual(["uncommitted\n", "an idea\n"]);
});
