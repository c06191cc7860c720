import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { treeOf } from "../install/tree.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";

/** Root passes every permission check, until it gives up its capabilities. */
const WITHOUT_PRIVILEGES = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] : [];
const CAN_BE_DENIED =
  process.platform !== "win32" &&
  (WITHOUT_PRIVILEGES.length === 0 ||
    (Bun.which("setpriv") !== null && Bun.spawnSync([...WITHOUT_PRIVILEGES, "true"]).success));

function withMode(sandbox, folder, mode, argv) {
  chmodSync(sandbox.path(folder), mode);
  const run = sandbox.run([...WITHOUT_PRIVILEGES, ...argv]);
  chmodSync(sandbox.path(folder), 0o755);
  return run;
}

describe.skipIf(!CAN_BE_DENIED)("without permission", () => {
  test("a regression check outside git passes over a folder that it cannot read, and still sees a change", () => {
    const baseline = "metrics:\n  size:\n    command: echo 1\n    direction: lower\n    value: 1\n";
    const files = { ".fable/BASELINE.yaml": baseline, "app.ts": "1", "locked/secret.ts": "" };
    const sandbox = new Sandbox({ files, git: false });
    const run = (...argv) => withMode(sandbox, "locked", 0, argv);
    expect(run("ls", "locked").exitCode).not.toBe(0);
    expect([run(FABLE, "regression", "collect").exitCode, run(FABLE, "regression", "check").exitCode]).toEqual([0, 0]);
    sandbox.write("app.ts", "changed");
    expect(run(FABLE, "regression", "check").exitCode).toBe(1);
  });

  test.each(["card add One", "checkpoint save --goal One", "remember lesson One", "init", "install --scope project"])(
    "a first `%s` names the cause and leaves nothing",
    (line) => {
      const sandbox = new Sandbox();
      const before = treeOf(sandbox.project);
      const run = withMode(sandbox, ".", 0o555, [FABLE, ...line.split(" ")]);
      expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Could not write .*permission denied/) });
      expect(treeOf(sandbox.project)).toEqual(before);
    },
  );
});
