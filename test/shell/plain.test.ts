import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { plainCalls } from "../../src/shell/plain/calls.ts";
import { readCommands } from "../../src/shell/read.ts";
import { Sandbox } from "../support/sandbox.ts";

const sandbox = new Sandbox({ files: {}, git: false, shared: true });
Object.assign(sandbox.env, { ONE: "one", TWO: "two words", EMPTY: "" });

const essence = (call) =>
  call && {
    words: [call.program, ...call.args.map(({ text }) => text)],
    wrappers: call.wrappers,
    decidesStatus: call.decidesStatus,
    afterFailure: call.afterFailure === true,
    pipedFrom: essence(call.pipedFrom),
  };

async function parsed(text) {
  const surroundings = { cwd: sandbox.project, home: sandbox.home, env: process.env };
  return (await readCommands(text, "bash", surroundings)).commands;
}

test("a plain line is read just as the parser reads it", async () => {
  const piece = fc.constantFrom(
    ...[" && ls", " || cat", "; wc", "|head", "\nls", "; A=1 ls", "; npx ls", "; timeout 5 cat", " | xargs wc"],
    ...[" -n", " src/*.ts", " HEAD~1", " ~/a", " 'a; b'", ' "a\\|b"', ' ""', " é", " [a]", " !", " a\\ b", " \\\n"],
    ...[" $ONE", " $TWO", ' "$TWO"', " $EMPTY", ' "$UNSET"', "${ONE}", " $?", " 2>&1", " 2>/dev/null", " > /dev/null"],
    ..." '\"\\~2=;&|#$><\n\t()`{},\r",
  );
  const samples = await fc.sample(fc.array(piece, { maxLength: 7 }), { seed: 3, numRuns: 40_000 });
  const texts = new Set(samples.map((pieces) => `ls ${pieces.join("")}`));
  const known = (calls) => calls?.every(({ program }) => ["ls", "cat", "wc", "head"].includes(program));
  await sandbox.within(async () => {
    const plain = [...texts].filter((text) => known(plainCalls(text, "bash")));
    expect(plain.length).toBeGreaterThan(3000);
    for (const text of plain) {
      expect([text, plainCalls(text, "bash").map(essence)]).toEqual([text, (await parsed(text)).map(essence)]);
    }
  });
});

test("a commit message in a heredoc is one word", async () => {
  const text = 'git commit -m "$(cat <<\'EOF\'\nFix `rm -rf $x` (it\'s "bad")\n\nBody\nEOF\n)" && git status';
  const [, ...afterCat] = await parsed(text);
  expect(plainCalls(text, "bash").map(essence)).toEqual(afterCat.map(essence));
});

test.each([
  "",
  "ls ~root",
  "ls $1",
  "ls $PWD",
  "ls ${A:-b}",
  "A=1; ls $A",
  "export A=1; ls $A",
  "ls > a",
  "ls 3>/dev/null",
  "ls &",
  "ls {a,b}",
  'ls "$(a)"',
  'ls "$[1]"',
  'ls "$\\\n(a)"',
  'ls "$RANDOM"',
  'ls "$BASH_VERSION"',
  "ls `a`",
  "ls 'a",
  "ls &&",
  "; ls",
  "'ls'",
  "$A",
  "ls \"$(cat <<'EOF'\na\nEOF)\"; rm -rf b; \"$(cat <<'EOF'\nEOF\n)\"",
  "ls \"$(cat <<'EOF'\na\nEOF\nrm -rf b\n)\"",
])("%j is left to the parser", (text) => expect(plainCalls(text, "bash")).toBeUndefined());

test.each(["ls $x", 'ls "$(a)"', "ls `; a", "ls @(a)", "ls a,b", "ls ‘a’", "ls <# a #>", "ls | % { a }"])(
  "so is %j in PowerShell",
  (text) => expect(plainCalls(text, "powershell")).toBeUndefined(),
);

test.each(['git push origin "main"--force', "git log --% ' | ri a | echo '", "A=1 ls", "ls &>/dev/null"])(
  "and %j, which PowerShell splits in a way of its own",
  (text) => expect(plainCalls(text, "powershell")).toBeUndefined(),
);

test("a backslash escapes nothing in PowerShell", () => {
  const calls = plainCalls('ls "src\\"; ri a\\b', "powershell");
  expect(calls.map((call) => essence(call).words)).toEqual([
    ["ls", "src\\"],
    ["ri", "a\\b"],
  ]);
});
