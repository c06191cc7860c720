import { describe, expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { beatFolder, IS_WINDOWS, jobs } from "./support.ts";

const PYTHON = Bun.which("python3");
const CLIENTS = [
  {
    language: "python",
    file: "fable_heartbeat.py",
    argv: (call) => [PYTHON, "-c", `from fable_heartbeat import heartbeat; print(str(${call}).lower())`],
    killable: "killable=True",
    onCard: (card, killable) => `card="${card}", killable=${killable ? "True" : "False"}`,
    awkward: "float('nan')",
  },
  {
    language: "typescript",
    file: "fable-heartbeat.ts",
    argv: (call) => [process.execPath, "-e", `import { heartbeat } from "./fable-heartbeat.ts"; console.log(${call})`],
    killable: "{ killable: true }",
    onCard: (card, killable) => JSON.stringify({ card, killable }),
    awkward: "1n",
  },
];

function withClient({ language, file }) {
  const sandbox = new Sandbox({ git: false });
  sandbox.write(file, sandbox.fable(["watchdog", "client", language]).stdout);
  return sandbox;
}

for (const client of CLIENTS) {
  describe.skipIf(client.language === "python" && !PYTHON)(client.language, () => {
    test.each([
      ["compile", {}],
      ["../a b/é😀", { FABLE_SESSION_ID: "../s" }],
      ["con", { CLAUDE_CODE_SESSION_ID: "s", FABLE_SESSION_ID: "t" }],
      ["link", { FABLE_CARD_ID: "2.1" }],
    ])("shares the job %s with the command, and needs no fable", (step, env) => {
      const sandbox = withClient(client);
      sandbox.run(client.argv(`heartbeat("${step}", "running", {"files": 42})`), {
        env: { ...env, PATH: "/usr/bin:/bin" },
      });
      expect(jobs(sandbox)).toMatchObject([{ step, state: "running", data: { files: 42 } }]);
      sandbox.fable(["heartbeat", step, "done"], { env });
      expect(jobs(sandbox)).toMatchObject([{ state: "finished" }]);
    });

    test.skipIf(IS_WINDOWS)("writes privately, whatever the data", () => {
      const sandbox = withClient(client);
      sandbox.run(client.argv(`heartbeat("a", "running", {"loss": ${client.awkward}})`));
      expect(jobs(sandbox)).toHaveLength(1);
      expect(readdirSync(beatFolder(sandbox))).toEqual(["step-a.json"]);
      expect(statSync(beatFolder(sandbox)).mode & 0o777).toBe(0o700);
      expect(statSync(join(beatFolder(sandbox), "step-a.json")).mode & 0o777).toBe(0o600);
    });

    test("registers for killing when asked", () => {
      const sandbox = withClient(client);
      sandbox.run(client.argv(`heartbeat("a", "running", {}, ${client.killable})`));
      expect(JSON.parse(sandbox.read(join(beatFolder(sandbox), "step-a.json"))).killable.pid).toBeNumber();
    });

    test.each([false, true])("keeps the jobs of one process apart by their cards (killable: %p)", (killable) => {
      const sandbox = withClient(client);
      const first = `heartbeat("a", "running", {}, ${client.onCard("2a", killable)})`;
      const second = `heartbeat("b", "done", {}, ${client.onCard("2b", killable)})`;
      sandbox.run(client.argv(`[${first}, ${second}]`), { env: { FABLE_CARD_ID: "2" } });
      expect(jobs(sandbox)).toMatchObject([
        { card: "2a", state: "running" },
        { card: "2b", state: "finished" },
      ]);
    });

    test("never stops the job", () => {
      const sandbox = withClient(client);
      const blocked = sandbox.path("src/app.ts");
      const run = sandbox.run(client.argv('heartbeat("a")'), { env: { TMPDIR: blocked, TEMP: blocked } });
      expect([run.exitCode, run.stdout.trim()]).toEqual([0, "false"]);
    });
  });
}

test.skipIf(!PYTHON)("python -m fable_heartbeat takes the command's operands", () => {
  const sandbox = withClient(CLIENTS[0]);
  expect(sandbox.run([PYTHON, "-m", "fable_heartbeat", "a", "done", '{"k": "v"}']).exitCode).toBe(0);
  expect(jobs(sandbox)).toMatchObject([{ step: "a", status: "done", data: { k: "v" } }]);
  expect(sandbox.run([PYTHON, "-m", "fable_heartbeat", "a", "done", "{"]).exitCode).toBe(2);
});
