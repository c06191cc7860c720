import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const GREEN = "9 passed, 0 failed";

function afterEdit(files = {}) {
  const session = new Session(new Sandbox({ files: { "app.js": "", ...files } }));
  session.sandbox.env.FABLE_STRICT = "1";
  session.prompt();
  session.write("app.js", "run();\n");
  return session;
}

test.each([
  ["lake test", GREEN, undefined],
  ["julia -e 'using Pkg; Pkg.test()' | tail -1", GREEN, undefined],
  ["lake test", "", "block"],
  ["lake test | tail -1", "8 passed, 1 failed", "block"],
  [`createdb test && echo "${GREEN}"`, GREEN, "block"],
  ["redis-cli set test 1", "OK", "block"],
  ["grep -r passed test", GREEN, "block"],
  ["docker compose logs test", GREEN, "block"],
  ["gh run view --job test", GREEN, "block"],
  [`python -c "print(open('test.log').read())"`, GREEN, "block"],
])("`%s` prints %j", (command, output, decision) => {
  const session = afterEdit();
  session.command(command, { output });
  expect(session.stop("All tests pass.").decision).toBe(decision);
});

test.each([
  ["", "block"],
  [GREEN, undefined],
])("a declared check inside an `if` prints %j", (output, decision) => {
  const session = afterEdit({ ".fable/config.jsonc": JSON.stringify({ checks: { test: "npm test" } }) });
  session.command("if [ -f package.json ]; then npm test; fi", { output });
  expect(session.stop("All tests pass.").decision).toBe(decision);
});

test("a declared check may pass without its optional script", () => {
  const line = "npm run lint --if-present && npx tsc";
  const session = afterEdit({ ".fable/config.jsonc": JSON.stringify({ checks: { types: line } }) });
  session.command(line, { output: "" });
  expect(session.stop("Done.").decision).toBeUndefined();
});
