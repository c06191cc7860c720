import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { hasPassedSince } from "../../src/checks/receipts/states.ts";
import { findProject } from "../../src/project/project.ts";
import { isRunning } from "../../src/system/signals.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

function project(checks: object = {}, options = {}) {
  return new Sandbox({ files: { "src/app.ts": "1\n", ".fable/config.jsonc": JSON.stringify({ checks }) }, ...options });
}

function afterEdit(sandbox: Sandbox) {
  const session = new Session(sandbox);
  session.prompt();
  session.write("src/app.ts");
  return session;
}

const states = (sandbox: Sandbox) =>
  Object.fromEntries(
    sandbox
      .fable(["status", "--json"])
      .json()
      .checks.map(({ name, command, state }) => [name ?? command, state]),
  );

describe("fable check", () => {
  test("runs every declared check from the root, and exits as the first that failed", () => {
    const run = project({ a: "ls src", b: "echo oops >&2; exit 7", c: "echo last" }).fable(["check"], { cwd: "src" });
    expect(run).toMatchObject({ exitCode: 7, stdout: "app.ts\nlast\n" });
    expect(run.stderr).toContain("Not passed: b.");
  });

  test("keeps a command's words as they are, and takes one word as a command line", () => {
    const sandbox = project();
    expect(sandbox.fable(["check", "--", "printf", "%s|", "a b", "$HOME;", "--help"]).stdout).toBe(
      "a b|$HOME;|--help|",
    );
    expect(sandbox.fable(["check", "--", "true && exit 3"]).exitCode).toBe(3);
  });

  test("shows output while the command runs", async () => {
    const sandbox = project();
    const line = "echo early; while [ ! -e go ]; do sleep 0.05; done";
    const child = Bun.spawn([FABLE, "check", "--", line], { cwd: sandbox.project, env: sandbox.env, stderr: "ignore" });
    expect(new TextDecoder().decode((await child.stdout.getReader().read()).value)).toBe("early\n");
    sandbox.write("go", "");
    expect(await child.exited).toBe(0);
  });

  test("a timeout ends the whole process tree", async () => {
    const sandbox = project({ slow: "sleep 40 & echo $! > pid; wait" });
    expect(sandbox.fable(["check", "--timeout", "1"]).exitCode).toBe(124);
    const state = sandbox.run(["ps", "-o", "stat=", "-p", sandbox.read("pid").trim()]).stdout;
    expect(isRunning(Number(sandbox.read("pid"))) && !state.startsWith("Z")).toBe(false);
    expect(states(sandbox)).toEqual({ slow: "failed" });
  });

  test("zero tests is no pass", () => {
    const run = project({ unit: "echo 'Ran 0 tests in 0.000s'" }).fable(["check", "--json"]);
    expect([run.exitCode, run.json()]).toMatchObject([
      1,
      { passed: false, checks: [{ name: "unit", outcome: "empty", exitCode: 0 }] },
    ]);
  });

  test("wrong usage names its cause", () => {
    const sandbox = project({ unit: "true" });
    expect(sandbox.fable(["check", "unti"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('"unit"') });
    expect(sandbox.fable(["check", "unit", "--", "true"]).exitCode).toBe(2);
    expect(project().fable(["check"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("declares no checks"),
    });
  });

  test("a declared check earns a receipt, and a wrapped non-check does not", () => {
    const sandbox = project({ unit: "test -f src/app.ts" });
    const session = afterEdit(sandbox);
    expect(sandbox.fable(["check", "--", "true"])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining("not a check"),
    });
    expect(session.stop().decision).toBe("block");
    sandbox.fable(["check"]);
    expect(session.stop().stdout).toBe("");
  });

  test("an edit later in the same command line makes its receipt stale", () => {
    const sandbox = project({ unit: "true" });
    const session = afterEdit(sandbox);
    const effect = () => [sandbox.fable(["check"]), sandbox.write("src/app.ts", "3")];
    session.command("fable check && echo 3 > src/app.ts", { effect });
    expect(session.stop().decision).toBe("block");
  });

  test("counts through the hook where a sandbox keeps it from writing state", async () => {
    const sandbox = project({ unit: "true", lint: "false" });
    const session = afterEdit(sandbox);
    const sandboxed = (...args: string[]) => {
      const run = sandbox.fable(args, { env: { FABLE_STATE_DIR: join(sandbox.path("src/app.ts"), "state") } });
      session.command(`fable ${args.join(" ")}`, { exit: run.exitCode, output: run.stdout + run.stderr });
    };
    sandboxed("check");
    expect(states(sandbox)).toEqual({ unit: "fresh", lint: "failed" });
    sandbox.fable(["card", "add", "Keep the app", "--accept", "test -f src/app.ts"]);
    sandboxed("card", "done", "1");
    expect(await sandbox.within(() => hasPassedSince(findProject(sandbox.project), "test -f src/app.ts", 0))).toBe(
      true,
    );
  });
});

test("any command that an agent runs can serve as a card's proof, until it fails", async () => {
  const sandbox = project();
  const session = new Session(sandbox);
  const passed = () => sandbox.within(() => hasPassedSince(findProject(sandbox.project), "grep -q 1 src/app.ts", 0));
  session.command("grep -q 1 src/app.ts || true");
  expect(await passed()).toBe(false);
  session.command("ls && grep  -q '1' src/app.ts");
  expect(await passed()).toBe(true);
  session.command("grep -q 1 src/app.ts", { response: { returnCodeInterpretation: "No matches found" } });
  expect(await passed()).toBe(false);
});

test.each([true, false])("fable status follows each check and what changed since (git: %j)", async (git) => {
  const sandbox = project({ unit: "true", lint: "false", e2e: "exit 0" }, { git });
  for (const name of ["unit", "lint"]) sandbox.fable(["check", name]);
  new Session(sandbox).command("cargo build");
  sandbox.write("README.md", "words");
  expect(states(sandbox)).toEqual({ unit: "fresh", lint: "failed", e2e: "never run", "cargo build": "fresh" });
  sandbox.write("src/app.ts", "2");
  expect(sandbox.fable(["status"]).stdout).toMatch(/unit \(true\) +stale .*changed since: src\/app.ts/);
});

test("fable log lists what fired and why, with totals, for this project", () => {
  const sandbox = project();
  const session = afterEdit(sandbox);
  session.stop();
  session.stop("I changed it.", { stop_hook_active: true });
  expect(sandbox.fable(["log"]).stdout).toMatch(
    /done-gate {2}blocked {2}at Stop {2}→ ignored\n {2}No check.*src\/app.ts[\s\S]*done-gate +2 +1 +0 +0 +1/,
  );
  expect(sandbox.fable(["log", "--rule", "gaurd"]).stderr).toMatch(
    /No rule "gaurd" has fired\. These have: .*done-gate/,
  );
  const latest = sandbox.fable(["log", "--json", "--limit", "1"]).json();
  expect(latest).toMatchObject({
    entries: [{ kind: "notify", session: session.id }],
    totals: { "done-gate": { total: 2 } },
  });
  const entries = (...flags: string[]) =>
    sandbox.fable(["log", "--json", ...flags], { cwd: sandbox.tmp }).json().entries.length;
  expect([entries(), entries("--all"), entries("--all", "--rule", "guard")]).toEqual([0, 2, 0]);
});
