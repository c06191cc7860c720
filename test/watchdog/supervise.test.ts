import { describe, expect, test } from "bun:test";
import { isRunning } from "../../src/system/signals.ts";
import { identify } from "../../src/watchdog/process-identity.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { editBeats, IS_WINDOWS, jobs, until } from "./support.ts";

const KILL = { FABLE_WATCHDOG_KILL: "on" };
const plain = () => new Sandbox({ git: false });
const watched = (script, ...flags) => [FABLE, "watchdog", "run", ...flags, "--", process.execPath, "-e", script];

describe("watchdog run", () => {
  test("passes input, bytes and the exit status through", async () => {
    const sandbox = plain();
    const bytes = crypto.getRandomValues(new Uint8Array(60_000));
    const script = `const b = await Bun.stdin.bytes(); for (let i = 0; i < 20; i++) await new Promise((r) => process.stdout.write(b, r)); console.error("e"); process.exitCode = 7`;
    const run = Bun.spawnSync(watched(script), { env: sandbox.env, cwd: sandbox.project, stdin: bytes });
    expect([run.exitCode, run.stderr.toString()]).toEqual([7, "e\n"]);
    expect(run.stdout.equals(Buffer.concat(Array(20).fill(bytes)))).toBe(true);
    expect(jobs(sandbox, { FABLE_WATCHDOG_TIMEOUT: "0" })).toMatchObject([{ status: "failed", state: "finished" }]);
  });

  test("beats when the program prints, and ends it on an interrupt", async () => {
    const sandbox = plain();
    const { child, done } = sandbox.start(watched("setInterval(() => console.log(process.pid), 50)", "--step", "tick"));
    await until(() => jobs(sandbox).length > 0);
    const [first] = jobs(sandbox);
    await until(() => jobs(sandbox)[0].at > first.at);
    child.kill("SIGINT");
    const { exitCode, stdout } = await done;
    if (IS_WINDOWS) return;
    expect([exitCode, isRunning(Number.parseInt(stdout, 10))]).toEqual([130, false]);
    expect(jobs(sandbox)).toMatchObject([{ step: "tick", status: "stopped" }]);
  });

  test.skipIf(IS_WINDOWS)("warns of silence, and kills only with killing on", () => {
    const sandbox = plain();
    const untilWarned = (flag, env) => {
      const silent = "until grep -q stalled warnings; do sleep 0.05; done";
      const line = `fable watchdog run --step silent --timeout 0.1 ${flag} -- sh -c '${silent}' 2>warnings`;
      return [sandbox.run(["sh", "-c", line], { env }).exitCode, sandbox.read("warnings")];
    };
    const warned = [0, expect.stringMatching(/has stalled: no output for \d+s\.\n$/)];
    expect([untilWarned("", {}), untilWarned("--no-kill", KILL)]).toEqual([warned, warned]);
    expect(sandbox.run(watched("await Bun.sleep(60000)", "--timeout", "0.1"), { env: KILL }).exitCode).toBe(124);
  });

  test("runs the program even when no beat can be written", () => {
    const sandbox = plain();
    const run = sandbox.run(watched("console.log(1)"), { env: { TMPDIR: sandbox.path("src/app.ts") } });
    expect([run.exitCode, run.stdout]).toEqual([0, "1\n"]);
  });

  test.skipIf(IS_WINDOWS)("ends when its reader does", () => {
    expect(plain().run(["sh", "-c", "fable watchdog run -- yes | head -1"]).stdout).toBe("y\n");
  });

  test("names a missing program", () => {
    const run = plain().fable(["watchdog", "run", "--", "no-such-program"]);
    expect([run.exitCode, run.stderr]).toEqual([1, "error: Could not start no-such-program: it was not found.\n"]);
  });
});

describe.skipIf(IS_WINDOWS)("killing", () => {
  async function withStalledScript(flags, check) {
    const sandbox = plain();
    const script = `trap '' TERM; fable heartbeat crawl ${flags}; exec sleep 60`;
    const { child } = sandbox.start(["sh", "-c", script]);
    try {
      await until(() => jobs(sandbox).length > 0);
      editBeats(sandbox);
      await check(sandbox, () => identify(child.pid) !== undefined);
    } finally {
      child.kill("SIGKILL");
    }
  }

  test("ends a registered process, even one that ignores SIGTERM", () =>
    withStalledScript("--kill-pid $$", async (sandbox, alive) => {
      sandbox.fable(["watchdog", "check"]);
      expect(alive()).toBe(true);
      const run = sandbox.fable(["watchdog", "check"], { env: KILL });
      expect([run.exitCode, run.stdout]).toEqual([1, expect.stringContaining("was killed")]);
      await until(() => !alive());
      expect(jobs(sandbox)).toMatchObject([{ status: "killed", state: "finished" }]);
    }));

  test("spares a process that did not register", () =>
    withStalledScript("", (sandbox, alive) => {
      expect([sandbox.fable(["watchdog", "check"], { env: KILL }).exitCode, alive()]).toEqual([1, true]);
    }));

  test("spares another process that has the same id", () =>
    withStalledScript("--kill-pid $$", (sandbox, alive) => {
      editBeats(sandbox, undefined, (beat) => ({ ...beat, killable: { ...beat.killable, started: "earlier" } }));
      expect([sandbox.fable(["watchdog", "check"], { env: KILL }).exitCode, alive()]).toEqual([1, true]);
    }));

  test("cannot be turned on by a project", () =>
    withStalledScript("--kill-pid $$", (sandbox, alive) => {
      sandbox.write(".fable/config.jsonc", '{"watchdog": {"kill": true}}');
      expect(sandbox.fable(["watchdog", "check"]).stderr).toContain("watchdog.kill is ignored");
      expect(alive()).toBe(true);
    }));

  test("a process cannot register another", () => {
    const sandbox = plain();
    const { child } = sandbox.start(["sleep", "60"]);
    const run = sandbox.fable(["heartbeat", "a", "--kill-pid", String(child.pid)]);
    child.kill();
    expect([run.exitCode, jobs(sandbox)]).toEqual([2, []]);
  });
});
