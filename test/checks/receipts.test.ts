import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

function afterEdit() {
  const sandbox = new Sandbox({ files: { "app.js": "" } });
  const session = new Session(sandbox);
  session.prompt();
  session.write("app.js", "run();\n");
  const stored = (stream: string) =>
    [...new Bun.Glob(`**/${stream}.jsonl`).scanSync({ cwd: sandbox.home, dot: true, absolute: true })]
      .flatMap((path) => readFileSync(path, "utf8").split("\n").filter(Boolean))
      .map((line) => JSON.parse(line));
  return { session, stored };
}

test("requests, hooks and pushes are recorded, and a check that never ran is not", () => {
  const { session, stored } = afterEdit();
  session.command("curl -s localhost:3000/health", { output: "up" });
  session.command("git commit -am one", { output: "[main 1a2b3c4] Make 3 tests pass\n 1 file changed" });
  session.command("git commit -am two", { output: "ruff.......Passed\n[main 1a2b3c4] two" });
  session.command("tsc && npm test", { exit: 2, output: "a.ts(1,7): error TS2322: no" });
  session.command("git push | tail", { output: "error: failed to push some refs" });
  expect(stored("receipts")).toMatchObject([
    { via: "request", kind: "run", outcome: "passed" },
    { via: "git-hook", kind: "lint", outcome: "passed" },
    { command: "tsc", outcome: "failed", files: ["a.ts"] },
  ]);
  expect(stored("commands").at(-1).push).toBe("failed");
});

test("no part of a receipt keeps a password", () => {
  const { session, stored } = afterEdit();
  session.command("pytest tests/test_db.py --db-password 'open/sesame/' -k slow", { output: "1 passed in 0.1s" });
  session.command("npm test -- --token open-sesame; echo password=open-sesame", {
    response: { backgroundTaskId: "b1" },
  });
  expect(stored("receipts")[0]).toMatchObject({ targets: ["tests/test_db.py"], filters: ["-k slow"], passedTests: 1 });
  expect(stored("background-checks")).toHaveLength(1);
  expect(JSON.stringify([stored("receipts"), stored("background-checks")])).not.toContain("sesame");
});
