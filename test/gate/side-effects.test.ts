import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const GREEN = { output: "Tests: 18 passed, 18 total" };
const CRAMPED = "const a = {x:1}\nconst b = 'two'\nrun(a,b)\n";
const FORMATTED = 'const a = { x: 1 };\nconst b = "two";\nrun(\n  a,\n  b,\n);\n';

function begin() {
  const sandbox = new Sandbox({ files: { "app.js": "", "settings.json": "{}\n" } });
  const session = new Session(sandbox);
  session.prompt();
  return { sandbox, session };
}

function afterPass() {
  const started = begin();
  started.session.write("app.js", CRAMPED);
  started.session.command("npm test", GREEN);
  return started;
}

function statusOfTests(sandbox: Sandbox) {
  const { checks } = JSON.parse(sandbox.fable(["status", "--json"]).stdout);
  return checks.find(({ command }) => command === "npm test").state;
}

test.each([
  ["npx prettier --write .", "app.js", FORMATTED, undefined],
  ["git commit -am fix", "app.js", FORMATTED, undefined],
  ["npm run build", "dist/app.js", "bundle();\n", undefined],
  ["npm install", "package-lock.json", "{}\n", undefined],
  ["go build", "server", "\x7fELF\0\0", undefined],
  ["node app.js", "report.csv", "a,b\n", undefined],
  ["npx eslint --fix .", "app.js", FORMATTED.replace("1", "2"), "block"],
  ["npx codemod", "app.js", "run(a,b)\nconst a = {x:1}\nconst b = 'two'\n", "block"],
  ["make generate", "client.js", "call();\n", "block"],
  ["npx codemod", "settings.json", '{"a":1}\n', undefined],
  ["echo 'go()' > new.js", "new.js", "go()\n", "block"],
])("after a pass, `%s` writes %s", (command, path, content, decision) => {
  const { sandbox, session } = afterPass();
  session.command(command, { effect: () => sandbox.write(path, content) });
  expect(session.stop("All tests pass.").decision).toBe(decision);
  expect(statusOfTests(sandbox)).toBe(decision ? "stale" : "fresh");
});

test("a data file that the user writes after the last command is no side effect", () => {
  const { sandbox } = afterPass();
  sandbox.env.FABLE_STRICT = "1";
  sandbox.write("schema.json", "{}\n");
  const later = new Date(Date.now() + 1000);
  utimesSync(sandbox.path("schema.json"), later, later);
  expect(statusOfTests(sandbox)).toBe("stale");
});

test("output is known for output when the client lists the files that a command changed", () => {
  const { sandbox, session } = afterPass();
  const response = { bashEditDiff: { changedFiles: [sandbox.path("dist/app.js")] } };
  session.command("npm run build", { response, effect: () => sandbox.write("dist/app.js", "bundle();\n") });
  expect(session.stop("All tests pass.").stdout).toBe("");
});

test("a turn that only runs a report needs no check", () => {
  const { sandbox, session } = begin();
  session.command("report --month 3", { effect: () => sandbox.write("march.csv", "a,b\n") });
  expect(session.stop().stdout).toBe("");
});

test("an unverified change does not hold the turns that follow", () => {
  const { sandbox, session } = begin();
  session.write("app.js");
  expect(session.stop("Changed, but not tested.").stdout).toBe("");
  session.prompt("What does it do? And commit it.");
  session.command("node -p process.version");
  session.command("git commit -am fix", { effect: () => sandbox.git("commit", "-am", "fix") });
  expect(session.stop("It retries. Done.").stdout).toBe("");
});
