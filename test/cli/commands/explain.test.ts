import { expect, test } from "bun:test";
import { repository } from "../../guard/fixture.ts";

const sandbox = repository("dirty", true);
const explain = (args, input) => sandbox.fable(["explain", ...args], { input });

test("shows the three steps and the verdict, and runs nothing", () => {
  const { stdout, exitCode } = explain(["cd src && sudo rm -rf ../notes"]);
  expect(stdout).toMatch(
    /Commands[\s\S]*rm -rf \.\.\/notes {2}\(through sudo; in .*src\)[\s\S]*Effects\n {2}rm deletes \.\.\/notes[\s\S]*notes\/idea\.md[\s\S]*Verdict: deny/,
  );
  expect(exitCode).toBe(1);
  expect(sandbox.exists("notes/idea.md")).toBe(true);
});

test("takes words after the dashes, standard input and other shells", () => {
  expect(explain(["--", "git", "commit", "-m", "a; rm -rf ~"]).exitCode).toBe(0);
  expect(explain(["-"], "\uFEFFgit reset --hard\r\n").stdout).toContain("Verdict: deny");
  expect(explain(["--shell", "cmd", "rd /s /q notes"]).stdout).toContain("notes/idea.md");
  expect(explain([]).exitCode).toBe(2);
});

test("--json keeps its shape", () => {
  expect(explain(["--json", "git reset --hard"]).json()).toEqual({
    verdict: "deny",
    commands: [
      {
        program: "git",
        args: ["reset", "--hard"],
        cwd: expect.stringContaining("project"),
        place: "local",
        wrappers: [],
        effects: ["discard", "rewrite-history"].map((kind) => ({ kind, description: expect.any(String) })),
      },
    ],
    objections: [
      {
        rule: "guard-loss",
        message: expect.any(String),
        lost: ["src/app.ts (uncommitted changes)"],
        userMayAllow: true,
      },
    ],
  });
});

test("terminal escapes in the command do not reach the terminal", () => {
  expect(explain(["rm -rf $'\\e[2Jx' ~/$'\\e]0;title\\a'/.."]).stdout).not.toContain("\x1b");
});

test("a command given as words keeps its own flags", () => {
  const { commands } = JSON.parse(explain(["git", "checkout", "-q", "--", "src/app.ts", "--json"]).stdout);
  expect(commands).toMatchObject([{ program: "git", args: ["checkout", "-q", "--", "src/app.ts"] }]);
  expect(explain(["git status", "--jsno"]).stderr).toContain("Unknown flag --jsno");
});

test.each([
  ["shutdown -h now", "Verdict: deny"],
  ["--shell bash git --help", "Verdict: pass"],
  ["--shell bash --help", "EXAMPLES"],
  ["-h shutdown", "EXAMPLES"],
])("in `explain %s` a help flag goes to whichever program it follows", (line, shown) => {
  expect(explain(line.split(" ")).stdout).toContain(shown);
});
