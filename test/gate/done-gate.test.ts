import { describe, expect, test } from "bun:test";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const GREEN = { output: "Tests: 18 passed, 18 total" };
const RED = { exit: 1, output: "FAIL src/app.test.ts\nTests: 2 failed, 16 passed, 18 total" };
const APP = { "src/app.ts": "export const app = 1;\n", "src/util.ts": "export {};\n" };
const AGAIN = { stop_hook_active: true };

function begin(config?: object, options = {}) {
  const files = { ...APP, ...(config && { ".fable/config.jsonc": JSON.stringify(config) }) };
  const sandbox = new Sandbox({ files, ...options });
  const session = new Session(sandbox);
  session.prompt();
  return { sandbox, session };
}

function afterEdit(config?: object, options = {}) {
  const started = begin(config, options);
  started.session.write("src/app.ts");
  return started;
}

describe("the message of a block", () => {
  test("names the unchecked files, the declared checks and the sure way out", () => {
    const { reason } = afterEdit({ checks: { unit: "npm test" } }).session.stop();
    for (const part of ["done-gate", "src/app.ts", "unit (`npm test`)", "UNVERIFIED:"]) expect(reason).toContain(part);
  });

  test("names a check that the project has, and asks for the whole answer", () => {
    const { sandbox, session } = afterEdit();
    sandbox.write("Makefile", "test:\n\ttrue\n");
    expect(session.stop().reason).toMatch(/This project has `make test`.*whole answer again/);
    session.command("cargo test --all", { output: "test result: ok. 3 passed; 0 failed" });
    session.write("src/app.ts");
    expect(session.stop().reason).toContain("`cargo test --all` has worked here before");
  });

  test("goes as context where a terminal would show a block as a problem", () => {
    const { session } = afterEdit();
    const reply = session.send("Stop", { last_assistant_message: "Done." }, { CLAUDE_CODE_SESSION_ATTENDED: "1" });
    expect(reply).toMatchObject({ decision: undefined, forModel: expect.stringContaining("src/app.ts") });
  });

  test("quotes the failing line, without secrets or terminal escapes", () => {
    const { session } = afterEdit();
    session.command("npm test -- --token=hunter2secret", {
      exit: 1,
      output: "\x1b]0;title\x07Tests: 2 failed, 2 total",
    });
    const { reason } = session.stop();
    expect(reason).toContain("failed: Tests: 2 failed, 2 total");
    expect(reason).not.toMatch(/hunter2|title/);
  });

  test("says what made a pass stale", () => {
    const { session } = afterEdit();
    session.command("npm test", GREEN);
    session.write("src/util.ts");
    expect(session.stop().reason).toContain("`npm test` passed, but then this changed: src/util.ts");
  });
});

describe("running a changed script", () => {
  function reasonAfter(script: string, source: string, other: string) {
    const { session } = begin();
    session.write(script, source);
    session.write(other);
    session.command(`./${script}`);
    return session.stop().reason;
  }

  test("does not vouch for source in another language", () => {
    expect(reasonAfter("seed.py", "print(1)\n", "src/app.ts")).toContain(
      "Changed: src/app.ts.\n`./seed.py` passed, but does not run that code.",
    );
  });

  test.each([
    ["seed.py", "load_plugins()\n", "plugins/csv.py"],
    ["seed.py", 'os.system("bun src/app.ts")\n', "src/app.ts"],
    ["seed.py", "import fast\n", "fast.c"],
    ["seed.sh", "npm run seed\n", "src/app.ts"],
  ])("%s with %j vouches for %s", (script, source, other) =>
    expect(reasonAfter(script, source, other)).toBeUndefined(),
  );
});

describe("config", () => {
  test("a required check must pass, whatever else does", () => {
    const { session } = afterEdit({ checks: { unit: "npm test", lint: "eslint ." }, gate: { require: ["lint"] } });
    session.command("npm test", GREEN);
    expect(session.stop().reason).toContain("required checks have not passed on the code as it stands: lint");
    session.command("npx eslint src/app.ts");
    expect(session.stop().decision).toBe("block");
    session.command("npx eslint . --quiet");
    expect(session.stop().stdout).toBe("");
  });

  test("the gate is strict in an unattended run, unless config says otherwise", () => {
    const decisions = [undefined, { gate: { strict: false } }].map((config) => {
      const { sandbox, session } = begin(config);
      sandbox.env.FABLE_UNATTENDED = "1";
      session.write("theme.css", "a { color: red }\n");
      return session.stop().decision;
    });
    expect(decisions).toEqual(["block", undefined]);
  });

  test("a required check is demanded for a change that is not logic, too", () => {
    const { session } = begin({ checks: { lint: "eslint ." }, gate: { require: ["lint"] } });
    session.write("theme.css", "a { color: red }\n");
    expect(session.stop().reason).toContain("required checks");
  });

  test("ignored files need no check", () => {
    expect(afterEdit({ gate: { ignore: ["src/**"] } }).session.stop().stdout).toBe("");
  });

  test("self-review asks once a turn, and only when it is on and code changed", () => {
    const { session } = begin({ rules: { "self-review": "block" } });
    expect(session.stop().stdout).toBe("");
    session.write("src/app.ts");
    session.command("npm test", GREEN);
    expect(session.stop().reason).toContain("self-review");
    expect(session.stop("Done.", AGAIN).stdout).toBe("");
    expect(session.stop().stdout).toBe("");
  });
});

test("what the gate lets through shows in `fable status`, until a check passes", () => {
  const { sandbox, session } = afterEdit();
  session.command("npm test >/dev/null 2>&1; echo over", { output: "over" });
  session.write("theme.css", "a { color: red }\n");
  session.write("src/util.ts");
  expect(session.stop("I have not tested the last change.").stdout).toBe("");
  expect(sandbox.fable(["status", "--json"]).json().unchecked).toEqual([
    { path: "src/app.ts", reason: "tried" },
    { path: "src/util.ts", reason: "not tried" },
    { path: "theme.css", reason: "not logic" },
  ]);
  expect(sandbox.fable(["status"]).stdout).toMatch(/not tried +src\/util.ts/);
  session.command("npm test", GREEN);
  expect(sandbox.fable(["status", "--json"]).json().unchecked).toEqual([]);
});

test("the user is told once that state cannot be written", () => {
  const sandbox = new Sandbox();
  sandbox.write(sandbox.state, "a file is in the way");
  const session = new Session(sandbox);
  expect([session.prompt().forUser, session.prompt().forUser]).toEqual([
    expect.stringContaining("cannot write to its state folder"),
    undefined,
  ]);
});

describe("bounds", () => {
  test("a repeated claim is sent back once more, and then the user is told", () => {
    const { session } = afterEdit();
    expect([session.stop().decision, session.stop("It works.", AGAIN).decision]).toEqual(["block", "block"]);
    const last = session.stop("It really works.", AGAIN);
    expect(last.decision).toBeUndefined();
    expect(last.forUser).toMatch(/unverified: No check has passed.*src\/app.ts/);
    session.prompt();
    session.write("src/app.ts");
    expect([session.stop().decision, session.stop("It works.", AGAIN).decision]).toEqual(["block", "block"]);
  });

  test("a user who interrupts a turn that was sent back is not asked again, but one who only interjects is", () => {
    const decisions = [false, true].map((interjects) => {
      const { session } = afterEdit();
      session.stop();
      if (interjects) session.send("UserPromptSubmit", { prompt: "Be quick." });
      else session.prompt("Never mind, commit it.");
      return session.stop("Done.", { stop_hook_active: interjects }).decision;
    });
    expect(decisions).toEqual([undefined, "block"]);
  });

  test("silence is sent back only once", () => {
    const { session } = afterEdit();
    session.stop();
    expect(session.stop("I changed the loop.", AGAIN)).toMatchObject({
      decision: undefined,
      forUser: expect.stringContaining("unverified"),
    });
  });

  test("without a record of the first block there is no second", () => {
    const { sandbox, session } = afterEdit();
    sandbox.write(join(sandbox.state, "sessions", session.id, "holds.jsonl", "in-the-way"), "");
    expect([session.stop().decision, session.stop("Done.", AGAIN).decision]).toEqual(["block", undefined]);
  });

  test("a client that never says it was sent back is still let go", () => {
    const { session } = afterEdit();
    const decisions = [1, 2, 3].map(() => session.stop("Done.", { stop_hook_active: undefined }).decision);
    expect(decisions).toEqual(["block", "block", undefined]);
  });

  test("nothing blocks in plan mode or while work runs, but a dev server is not work", () => {
    const { session } = afterEdit();
    const during = (type: string, command?: string) =>
      session.stop("Done.", { background_tasks: [{ id: "a", type, status: "running", command }] }).decision;
    expect(session.stop("Done.", { permission_mode: "plan" }).stdout).toBe("");
    expect([during("subagent"), during("workflow"), during("shell", "cargo test")]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(["npm run dev", "npm start", "jest --watch"].map((line) => during("shell", line))).toEqual([
      "block",
      "block",
      "block",
    ]);
  });
});

describe("a check in the background", () => {
  function finished(status: string, output: string, meanwhile = (_: Session) => {}) {
    const { sandbox, session } = afterEdit();
    session.command("npm test | tail", { response: { backgroundTaskId: "b1" } });
    meanwhile(session);
    const file = join(sandbox.tmp, "b1.output");
    sandbox.write(file, output);
    session.prompt(
      `<task-notification><task-id>b1</task-id><output-file>${file}</output-file><status>${status}</status>`,
    );
    return session.stop("Tests pass.");
  }

  test("counts once it reports success", () => expect(finished("completed", GREEN.output).stdout).toBe(""));
  test("is judged by its output", () => expect(finished("completed", RED.output).reason).toContain("2 failed"));
  test("does not count if it was killed", () => expect(finished("killed", GREEN.output).decision).toBe("block"));
  test("ran on the code as it was at its launch", () => {
    expect(finished("completed", GREEN.output, (session) => session.write("src/util.ts")).reason).toContain(
      "src/util.ts",
    );
  });
});

describe("subagents", () => {
  test("answer for their own edits only, and the summariser for none", () => {
    const { session } = afterEdit();
    const [reader, writer] = [session.subagent("reader"), session.subagent("writer")];
    reader.command("./inspect");
    writer.write("src/util.ts");
    expect(reader.stop().stdout).toBe("");
    expect(writer.stop().reason).toContain("Changed: src/util.ts.");
    expect(session.subagent("writer", "").stop().stdout).toBe("");
  });

  test("a sibling's edit spoils the parent's receipt but not their own", () => {
    const { session } = begin();
    const builder = session.subagent("builder");
    builder.write("src/app.ts");
    builder.command("npm test", GREEN);
    expect(session.stop("Tests pass.").stdout).toBe("");
    session.subagent("sibling").write("src/util.ts");
    expect(builder.stop("Tests pass.").stdout).toBe("");
    expect(session.stop("Tests pass.").decision).toBe("block");
  });

  test("a codemod counts as their edit", () => {
    const { sandbox, session } = begin();
    const builder = session.subagent("builder");
    builder.command("npx codemod", { effect: () => sandbox.write("src/app.ts", "2") });
    expect(builder.stop().reason).toContain("src/app.ts");
  });
});

describe("whose change it is", () => {
  test("an edit that is undone, and work from an earlier turn, need no check", () => {
    const { session } = afterEdit();
    session.write("src/app.ts", APP["src/app.ts"]);
    expect(session.stop().stdout).toBe("");
    session.write("src/app.ts");
    session.stop("Changed, but not tested.");
    session.prompt();
    session.command("npm install");
    expect(session.stop().stdout).toBe("");
  });

  test("a deletion counts", () => {
    const { sandbox, session } = begin();
    session.command("rm -r src", { effect: () => rmSync(sandbox.path("src"), { recursive: true }) });
    expect(session.stop().reason).toContain("src/app.ts, src/util.ts");
  });

  test("a session met midway, with a torn line in its journal, is still held", () => {
    const sandbox = new Sandbox({ files: APP });
    const session = new Session(sandbox);
    session.command("ls");
    appendFileSync(join(sandbox.state, "sessions", session.id, "commands.jsonl"), '{"v":1,"at":1,"ke');
    session.command("sed -i s/1/2/ src/app.ts", { effect: () => sandbox.write("src/app.ts", "2") });
    expect(session.stop().reason).toContain("Changed: src/app.ts.");
  });
});

describe("kinds of folder", () => {
  function expectGateWorks(session: Session, path: string, check = "npm test") {
    session.prompt();
    session.write(path);
    expect(session.stop().decision).toBe("block");
    session.command(check, GREEN);
    expect(session.stop().stdout).toBe("");
    session.command("npx codemod", { effect: () => session.sandbox.write(path, "changed again") });
    expect(session.stop().decision).toBe("block");
  }

  test("no git", () => expectGateWorks(new Session(new Sandbox({ git: false })), "src/app.ts"));
  test("no commit", () => expectGateWorks(new Session(new Sandbox({ files: {} })), "src/app.ts"));

  test("no git, and only a comment after the tests", () => {
    const { session } = begin(undefined, { git: false });
    session.write("src/new.ts", "run();\n");
    session.command("npm test", GREEN);
    session.write("src/new.ts", "// Once.\nrun();\n");
    expect(session.stop("All tests pass.").stdout).toBe("");
  });

  test("no git, under a repository of dotfiles at home", () => {
    const sandbox = new Sandbox({ git: false });
    sandbox.git("init", "-q", sandbox.home);
    sandbox.write(join(sandbox.home, ".gitignore"), "*\n");
    expectGateWorks(new Session(sandbox), "src/app.ts");
  });

  test("no git, and only a codemod", () => {
    const { sandbox, session } = begin(undefined, { git: false });
    session.command("npx codemod", { effect: () => sandbox.write("src/app.ts", "2") });
    expect(session.stop().reason).toContain("Changed: src/app.ts.");
  });

  test("a git that hangs, which is waited for once", () => {
    const { sandbox, session } = afterEdit({ snapshots: { budgetSeconds: 0.01 } });
    sandbox.write(
      join(sandbox.home, "bin", "git"),
      "#!/bin/sh\nsleep 2 >/dev/null 2>&1 && echo >>~/waits\nexec sleep 30\n",
      0o755,
    );
    sandbox.env.PATH = `${join(sandbox.home, "bin")}:${sandbox.env.PATH}`;
    expect(session.stop().reason).toContain("src/app.ts");
    expect(sandbox.read("../waits")).toBe("\n");
    sandbox.write(join(sandbox.home, "bin", "git"), "#!/bin/sh\nexit 128\n");
    session.command("npm test", GREEN);
    expect(session.stop().decision).toBeUndefined();
  });

  test.each([
    ["from inside", true, "npm test"],
    ["from the main checkout", false, "cd ../side && npm test"],
  ])("a worktree, %s", (_, inside, check) => {
    const sandbox = new Sandbox();
    sandbox.git("worktree", "add", "-q", "../side");
    expectGateWorks(new Session(sandbox, inside ? { cwd: sandbox.path("../side") } : {}), "../side/src/app.ts", check);
  });

  test.each(["npm test", "cd lib && npm test"])("a submodule, checked by %s", (check) => {
    const [sandbox, library] = [new Sandbox(), new Sandbox()];
    sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.project, "lib");
    sandbox.commit("add the library");
    expectGateWorks(new Session(sandbox), "lib/src/app.ts", check);
  });
});

test.each([
  ["sh -n run.sh && echo fi >> run.sh", "block"],
  ["echo true >> run.sh && sh -n run.sh", undefined],
])("under `fable check`, the order of edit and check matters: %s", (line, decision) => {
  const { sandbox, session } = begin();
  session.write("run.sh", "echo hello\n");
  session.command(`fable check -- "${line}"`, { effect: () => sandbox.fable(["check", "--", line]) });
  expect(session.stop().decision).toBe(decision);
});
