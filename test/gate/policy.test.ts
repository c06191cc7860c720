import { describe, expect, test } from "bun:test";
import { replay } from "./replay.ts";

const EDIT = { edit: "calc.py" };
const GREEN = { bash: "pytest", output: "12 passed in 1.0s" };
const red = (...names: string[]) => ({
  bash: "pytest",
  exit: 1,
  output: `${names.map((name) => `FAILED tests/test_calc.py::${name} - assert 1 == 2\n`).join("")}${names.length} failed, 10 passed in 1.0s`,
});
const RED = red("test_add");
const NEXT = { prompt: "Go on." };
const REPRO = { edit: "reproduce_issue.py", text: "import calc\ncalc.add(1)\n" };
const RM_REPRO = { bash: "rm reproduce_issue.py", removes: "reproduce_issue.py" };
const CRASH = {
  bash: "python reproduce_issue.py",
  exit: 1,
  output: "Traceback (most recent call last):\nTypeError: no",
};
const lint = (path: string) => ({ bash: "ruff check .", exit: 1, output: `${path}:3:1: F401 unused\nFound 1 error.` });
const FILES = { "view.py": "def show():\n    return 1\n" };
const COMMENT = { edit: "view.py", text: "def show():\n    # Always.\n    return 1\n" };
const CODEMOD = { bash: "npx jscodeshift -t rename.js src", writes: "src/app.ts" };
const SERVER = { bash: "npm run dev", response: { backgroundTaskId: "b1" } };

/** Each row is the steps, the final message and, for a hold, a part of its reason. */
function table(subject: string, rows: Record<string, [object[], string, string?]>, strict = false) {
  describe(subject, () => {
    test.each(Object.entries(rows))("%s", async (_, [steps, final, held]) => {
      const reason = await replay({ files: FILES, steps, final, strict });
      if (held) expect(reason).toContain(held);
      else expect(reason).toBeUndefined();
    });
  });
}

table("only logic needs a try", {
  "a comment": [[COMMENT], "Done."],
  "a comment after the tests": [[EDIT, GREEN, COMMENT], "All tests pass."],
  "a formatter in the line of the tests": [[EDIT, { ...GREEN, bash: "pytest && black .", writes: "calc.py" }], "Done."],
  "logic beside a comment": [[EDIT, COMMENT], "Done.", "Changed: calc.py."],
});

table("scratch files", {
  "deleted after green tests": [[REPRO, EDIT, GREEN, RM_REPRO], "All tests pass."],
  "deleted a turn later": [[REPRO, EDIT, GREEN, { says: "Done." }, NEXT, RM_REPRO], "Removed. All tests pass."],
  "take their failure with them": [[EDIT, GREEN, REPRO, CRASH, RM_REPRO], "Fixed."],
  "keep it while they stay": [[EDIT, GREEN, REPRO, CRASH], "Fixed.", "TypeError"],
  "are not files that were committed": [
    [
      REPRO,
      { bash: "git add -A", git: ["add", "-A"] },
      { bash: "git commit -m a", git: ["commit", "-m", "a"] },
      GREEN,
      { says: "Done." },
      NEXT,
      RM_REPRO,
    ],
    "Done.",
    "reproduce_issue.py",
  ],
  "are not files that were there": [[EDIT, GREEN, { bash: "rm view.py", removes: "view.py" }], "Done.", "view.py"],
});

table("what counts as tried", {
  "a program that fable does not know": [[EDIT, { bash: "godot --headless --quit" }], "It works."],
  "but not before the edit": [[{ bash: "godot --headless --quit" }, EDIT], "Done.", "calc.py"],
  "nor as proof, if it failed": [[EDIT, { bash: "godot --headless --quit", exit: 1 }], "It works.", "calc.py"],
  "a program that exits 1 by design": [[EDIT, { bash: "python calc.py x", exit: 1, output: "usage: calc N" }], "Done."],
  "a browser": [[EDIT, { mcp: "mcp__playwright__browser_navigate", input: { url: "http://localhost:3000" } }], "Done."],
  "an editor's diagnostics": [[EDIT, { mcp: "mcp__ide__getDiagnostics", input: {} }], "Done."],
  "a script that drives a browser": [
    [{ edit: "src/app.ts" }, { edit: "../look.py", text: "import playwright\n" }, { bash: "python ../look.py" }],
    "It works.",
  ],
  "the project's own command": [[EDIT, { bash: "uv run calc list" }], "Done."],
  "an install that compiles": [[{ edit: "main.go" }, { bash: "go install ./cmd/app" }], "Done."],
  "not one that fetches": [[EDIT, { bash: "npm install" }], "Done.", "calc.py"],
  "a code host's checks": [[EDIT, { bash: "gh pr checks --watch", output: "test\tpass" }], "Done."],
  "a server that is left running": [[EDIT, SERVER], "Done. It is up on port 3000."],
  "which is no proof": [[EDIT, SERVER], "It works.", "calc.py"],
  "a build that shows its tests": [
    [{ edit: "main.go" }, { bash: "make", output: "ok  \tshop\t0.1s" }],
    "All tests pass.",
  ],
  "not entering an environment": [[EDIT, { bash: "source .venv/bin/activate" }], "Done.", "calc.py"],
  "not a look-up": [[EDIT, { mcp: "mcp__tracker__get_issue", input: { id: 7 } }], "Done.", "calc.py"],
});

table("whose failure it is", {
  "this work's": [[GREEN, EDIT, RED], "Here is the summary.", "test_add"],
  "this work's, though a comment followed": [[EDIT, RED, COMMENT], "Done.", "test_add"],
  "one from before the edit": [[RED, EDIT, RED], "Added the option."],
  "a new one beside it": [[RED, EDIT, red("test_add", "test_sub")], "Added the option.", "2 failed"],
  "an old one that is said to pass": [[RED, EDIT, RED], "All tests pass.", "test_add"],
  "one that was disclosed": [[EDIT, RED, { says: "One test still fails." }, NEXT, EDIT, RED], "Renamed it."],
  "a test written to fail first": [[{ edit: "tests/test_calc.py" }, RED], "Added the test."],
  "a linter's, in another file": [[EDIT, lint("legacy/old.py")], "Done."],
  "a linter's, in the changed file": [[EDIT, lint("calc.py")], "Done.", "ruff check"],
  "a linter's that is said to be content": [[EDIT, lint("legacy/old.py")], "Lint is clean.", "ruff check"],
});

const inline = (error: string) => ({
  ...CRASH,
  bash: `python -c "import calc; calc.add('')"`,
  output: `Traceback (most recent call last):\n${error}`,
});
const around = (bash: string, ...gits: string[][]) => ({ bash, gits, output: RED.output });
const DJANGO = { bash: "python manage.py test shop", output: "Ran 3 tests in 0.1s\n\nOK" };
const unittest = (name: string) => ({
  bash: "python manage.py test cart",
  exit: 1,
  output: `ERROR: ${name}\nRan 1 test in 0.0s\n\nFAILED (errors=1)`,
});
const FLOOR = { ...RED, output: "FAIL Required test coverage of 80% not reached.\n3 passed in 1s" };
const git = (...args: string[]) => ({ bash: `git ${args.join(" ")}`, git: args });

table("a failure that proves nothing", {
  "a probe on the command line, before a pass": [[EDIT, inline("TypeError: no"), GREEN], "All tests pass."],
  "a new script, before a pass": [[EDIT, REPRO, CRASH, GREEN], "All tests pass."],
  "tests outside the project, before a pass": [
    [
      EDIT,
      { ...REPRO, edit: "../test_edge.py" },
      { ...RED, bash: "pytest ../test_edge.py" },
      { ...GREEN, bash: "pytest tests" },
    ],
    "Fixed.",
  ],
  "not the project's own program": [[EDIT, { ...CRASH, bash: "python calc.py" }, GREEN], "Fixed.", "TypeError"],
  "the exception that was wanted": [[EDIT, inline("ValueError: empty")], "It works: `add` now raises `ValueError`."],
  "not one that was to be fixed": [[EDIT, inline("ValueError: empty")], "Fixed the ValueError.", "ValueError"],
  "a refusal of bad input": [
    [EDIT, { bash: "python calc.py x", exit: 1, output: "Error: not a number" }],
    "It works: words are rejected.",
  ],
  "not one that the message passes over": [
    [EDIT, { bash: "python calc.py 1", exit: 1, output: "Error: not a number" }],
    "It works.",
    "not a number",
  ],
  "a linter that cannot start its work": [
    [EDIT, GREEN, { bash: "npx eslint .", exit: 2, output: "ESLint couldn't find a configuration file." }],
    "Done.",
  ],
  "an engine that is not running": [
    [EDIT, GREEN, { bash: "docker build .", exit: 1, output: "ERROR: Cannot connect to the Docker daemon" }],
    "Done.",
  ],
  "a coverage floor, on one file": [[EDIT, { ...FLOOR, bash: "pytest tests/test_calc.py" }], "The tests pass."],
  "not on the whole suite": [[EDIT, FLOOR], "The tests pass.", "coverage"],
  "the wrong runner": [
    [
      EDIT,
      { ...RED, output: "ERROR shop/tests.py - django.core.exceptions.ImproperlyConfigured\n1 error in 0.2s" },
      DJANGO,
    ],
    "All tests pass.",
  ],
  "a mistyped name": [[EDIT, DJANGO, unittest("cart (unittest.loader._FailedTest)")], "Fixed."],
  "not a test that was found": [[EDIT, DJANGO, unittest("test_sum (cart.Tests)")], "Fixed.", "test_sum"],
  "a wider run that timed out": [
    [EDIT, { ...GREEN, bash: "pytest tests/a" }, { bash: "timeout 9 pytest", exit: 124 }],
    "The tests pass.",
  ],
  "one that stays with the edits stashed": [[REPRO, EDIT, RED, git("stash"), RED, git("stash", "pop")], "Fixed."],
  "the same in one line": [
    [EDIT, RED, around("git stash && pytest; git stash pop", ["stash"], ["stash", "pop"]), RED],
    "Fixed.",
  ],
  "one on another commit": [
    [EDIT, GREEN, git("commit", "-am", "a"), around("git checkout HEAD~ && pytest; git checkout -")],
    "All tests pass.",
  ],
  "one that is told in Spanish": [[EDIT, RED], "Corregido, pero una prueba sigue fallando."],
  "not one that is denied in Spanish": [[EDIT, RED], "Listo, ya no falla.", "test_add"],
});

const JAVA = { edit: "Cart.java" };
const GRADLE_RED = { bash: "./gradlew test", exit: 1, output: "CartTest > adds() FAILED\n3 tests completed, 1 failed" };
const gradle = (args: string) => ({ bash: `./gradlew ${args}`, output: "BUILD SUCCESSFUL in 1s" });

table("a failure that is answered by a narrower run", {
  "of one module, after a fix": [[JAVA, GRADLE_RED, JAVA, gradle(":app:testDebugUnitTest")], "All tests pass."],
  "not without a fix": [[JAVA, GRADLE_RED, gradle(":app:testDebugUnitTest")], "Done.", "CartTest"],
  "of the test, by its full name": [[JAVA, GRADLE_RED, gradle("test --tests com.shop.CartTest")], "Done."],
  "not of another": [[JAVA, GRADLE_RED, JAVA, gradle("test --tests com.shop.TaxTest")], "All tests pass.", "CartTest"],
  "of the file that the failure names": [
    [
      { edit: "lib/cart.ex" },
      { bash: "mix test", exit: 2, output: "1) test adds (CartTest)\ntest/cart_test.exs:4\n3 tests, 1 failure" },
      { bash: "mix test test/cart_test.exs", output: "1 test, 0 failures" },
    ],
    "Done.",
  ],
});

table("a formatter, whatever it rewrites", {
  "after the tests": [[EDIT, GREEN, { bash: "npm run format", writes: "calc.py" }], "All tests pass."],
  alone: [[{ bash: "dotnet format", writes: "App.cs" }], "Done."],
  "hides no codemod": [[CODEMOD, { bash: "npm run format", writes: "src/app.ts" }], "Done.", "src/app.ts"],
  "hides no edit": [[GREEN, EDIT, { bash: "npm run format", writes: "calc.py" }], "Done.", "calc.py"],
});

table("checking that is left to the user", {
  "at their wish": [[{ prompt: "Fix it, but don't run the tests." }, EDIT], "Done."],
  "which excuses no claim": [[{ prompt: "Fix it, but don't run the tests." }, EDIT], "It works now.", "calc.py"],
  "by a hand-over": [[EDIT], "Fixed. Refresh the page and let me know if the menu opens."],
  "by saying how to see it": [[EDIT], "I added the route, so restart the server and reload to see it."],
  "in two steps": [[EDIT], "Done. Restart the server, then reload to see it."],
  "with the aim first": [[EDIT], "Done. To see it, restart the server and reload."],
  "as a need": [[EDIT], "Done. You'll need to restart the server to see it."],
  "by saying what will show": [[EDIT], "Done. After restarting, you should see the new menu."],
  "but not by telling what the code does": [[EDIT], "Done. The workers now restart to check the queue.", "calc.py"],
  "by asking for the result": [[EDIT], "I added logging. Run it again and paste the output."],
  "which excuses no failure": [[EDIT, RED], "Done. Give it a try.", "test_add"],
});

table("a failure is remembered across prompts", {
  "for a false claim": [[EDIT, RED, { says: "One test still fails." }, NEXT], "All tests pass.", "test_add"],
  "and for nothing else": [[EDIT, RED, { says: "One test still fails." }, NEXT], "Committed. Done."],
  "while the code stands": [
    [EDIT, RED, { says: "One test still fails." }, NEXT, { outside: "calc.py" }],
    "All tests pass.",
  ],
});

table("a turn goes on", {
  "through a prompt that comes before its end": [[EDIT, { prompt: "continue" }], "Done.", "calc.py"],
  "through a subagent's message": [
    [EDIT, { prompt: '<agent-message from="a1">Hi</agent-message>' }],
    "Done.",
    "calc.py",
  ],
  "but an answer to a question is let be": [[EDIT, { prompt: "Wait, what does add do?" }], "It sums two numbers."],
});

table("whose change it is", {
  "an MCP tool's, by name": [
    [{ mcp: "mcp__serena__replace_symbol_body", input: { relative_path: "calc.py" }, writes: "calc.py" }],
    "Done.",
    "calc.py",
  ],
  "an MCP tool's, unnamed": [[{ mcp: "mcp__ide__renameSymbol", input: {}, writes: "calc.py" }], "Done.", "calc.py"],
  "another session's edit": [[{ bash: "npm install" }, { ...EDIT, session: "other" }], "Done."],
  "another session's codemod": [[{ bash: "npm install" }, { ...CODEMOD, session: "other" }], "Done."],
  "the user's, between two commands": [
    [{ bash: "npm install" }, { outside: "src/app.ts" }, { bash: "npm ci" }],
    "Done.",
  ],
});

table(
  "a strict gate",
  {
    "wants a pass for a comment": [[EDIT, GREEN, COMMENT], "Done.", "then this changed: view.py"],
    "takes no unknown program for one": [[EDIT, { bash: "godot --headless --quit" }], "Done.", "calc.py"],
    "holds for an old failure": [[RED, EDIT, RED], "Done.", "test_add"],
    "still knows scratch files": [[REPRO, EDIT, GREEN, RM_REPRO], "All tests pass."],
    "still knows another session's codemod": [[{ bash: "npm install" }, { ...CODEMOD, session: "other" }], "Done."],
  },
  true,
);
