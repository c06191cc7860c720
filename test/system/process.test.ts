import { describe, expect, test } from "bun:test";
import { runProcess } from "../../src/system/process.ts";
import { Sandbox } from "../support/sandbox.ts";

describe.skipIf(process.platform === "win32")("runProcess", () => {
  const shell = (script, options = {}) =>
    runProcess(["sh", "-c", script], { cwd: new Sandbox({ git: false }).project, ...options });
  const isAlive = (pid) => /^[^Z]/.test(Bun.spawnSync(["ps", "-o", "state=", "-p", pid]).stdout.toString().trim());

  test("gives the true exit status and both streams", async () => {
    expect(await shell("cat; echo err >&2; exit 3", { input: "in" })).toMatchObject({
      exitCode: 3,
      stdout: "in",
      stderr: "err\n",
    });
    expect((await shell("kill -9 $$")).exitCode).toBe(137);
  });

  test("ends grandchildren too, even one that ignores the request", async () => {
    const abort = new AbortController();
    const run = await shell(`sh -c 'trap "" TERM; echo $$; exec sleep 50' & wait`, {
      signal: abort.signal,
      onOutput: () => abort.abort(),
    });
    expect([run.ending, isAlive(run.stdout.trim())]).toEqual(["interrupted", false]);
  });

  test("times out", async () => {
    expect(await shell("sleep 50", { timeoutMs: 50 })).toMatchObject({ ending: "timeout", exitCode: 124 });
  });

  test("does not wait for a server that the program leaves behind", async () => {
    const run = await shell("sleep 50 & echo $!");
    expect([run.exitCode, isAlive(run.stdout.trim())]).toEqual([0, true]);
    process.kill(Number(run.stdout));
  });

  test("names a program that is missing", () => {
    expect(runProcess(["no-such-program"], { cwd: "/" })).rejects.toThrow("no-such-program: it was not found");
  });
});
