import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { CASE_FILES, readCases } from "../../../scripts/guard-cases.ts";
import { programNameFiles } from "../../../scripts/program-names.ts";
import { programOf } from "../../../src/checks/programs.ts";
import { recogniseCheck } from "../../../src/checks/recognise.ts";
import { writesOf } from "../../../src/checks/writes.ts";
import { classOf } from "../../../src/hooks/quick/classify.ts";
import { effectsOf } from "../../../src/programs/index.ts";
import { plainCalls } from "../../../src/shell/plain/calls.ts";
import { readCommands } from "../../../src/shell/read.ts";

const SOURCE = join(import.meta.dir, "..", "..", "..", "src");
const sources = ["shell", "programs", "checks"].flatMap((folder) => [
  ...new Bun.Glob("**/*.ts").scanSync({ cwd: join(SOURCE, folder), absolute: true }),
]);
const WORDS = [...new Set(sources.flatMap((file) => readFileSync(file, "utf8").match(/\b[a-z][a-z\d.+-]*/g)))];
/** These only count in favour of a later command. */
const SAVES_WORK = ["stage", "save", "keep-commits"];
const surroundings = { cwd: "/work/project", home: "/home/dev", env: {} };

function classesOf(text, dialect = "bash") {
  const classes = plainCalls(text, dialect)?.map((call) => classOf(call, dialect));
  return classes?.every(Boolean) ? classes : undefined;
}

/** Those of the lines that the quick path takes in which the full path finds more, and how many it takes. */
async function disagreements(texts, dialect = "bash") {
  const wrong = [];
  let taken = 0;
  for (const text of new Set(texts)) {
    const classes = classesOf(text, dialect);
    if (!classes) continue;
    taken++;
    const { commands } = await readCommands(text, dialect, surroundings);
    const effects = (await Promise.all(commands.map(effectsOf))).flat();
    if (effects.some(({ kind }) => !SAVES_WORK.includes(kind))) wrong.push(`guard: ${text}`);
    if (dialect !== "bash" || classes.includes("needsRules")) continue;
    const writes = commands.map((command) => writesOf(command, undefined));
    const hasMore =
      commands.some((each) => recogniseCheck(each) ?? programOf(each)) || writes.some(({ paths }) => paths[0]);
    if (hasMore || writes.some(({ unnamed }) => unnamed) !== classes.includes("mayWrite"))
      wrong.push(`receipts: ${text}`);
  }
  return { wrong, taken };
}

test("the generated names match the tables; `bun run docs` rewrites them", async () => {
  for (const [path, text] of Object.entries(await programNameFiles()))
    expect(readFileSync(join(SOURCE, "..", path), "utf8")).toBe(text);
});

test("no word in the source of the rules is a program that the quick path misjudges", async () => {
  const endings = [
    "",
    "a.txt",
    "rm -rf /",
    "1 rm -rf /",
    "-c 'rm -rf /'",
    "run rm -rf /",
    "exec rm -rf /",
    "build",
    "check",
    "jest",
  ];
  const { wrong, taken } = await disagreements(WORDS.flatMap((word) => endings.map((end) => `${word} ${end}`)));
  expect(wrong).toEqual([]);
  expect(taken).toBeGreaterThan(10_000);
});

test.each(["bash", "powershell"])("no words after a harmless use make it harmful in %s", async (dialect) => {
  const programs = [
    ..."cd ls echo printf sort find sed awk curl gh mise source go pip docker kubectl systemctl make git".split(" "),
    ..."npm pnpm yarn bun cargo dotnet uv poetry mvn ./gradlew node python bash xargs nohup".split(" "),
    ...["npx jest", "python -m pytest", "uv run", "git -C a", "ls | xargs git", "curl x |", "timeout 5", "Get-Content"],
  ];
  const verbs = [
    "",
    ..."status diff fetch pull add commit branch tag push stash remote init list env get".split(" "),
    ..."checkout|checkout -b|switch -c|compose|compose up|up".split("|"),
    ..."test install ci run check exec build pr a.js --version -n activate".split(" "),
  ];
  const endings = [
    ...["", "a", "rimraf src", "-s rimraf src", "prisma migrate reset", "-- rm -rf /", "exec -- rm -rf /", "db drop"],
    ...[
      "unpublish",
      "down -v",
      "-xc 'rm -rf /'",
      "--rebase",
      "--amend",
      "--force",
      "-f",
      "-D a",
      "-d a",
      "origin +a",
      "origin :a",
      "--mirror",
    ],
    ...["-i a", "-ni a", "--in-place a", "-o a", "-sO a", "-delete", "-exec rm -r / ';'", "-fprint a", "--fix", "test"],
    ...["manage.py flush", "flyway:clean", "-X DELETE x:9200/users", "'{system(\"rm -rf /\")}'", "'{print > \"a\"}'"],
    ...[
      "-c 'rm -rf /'",
      "-e 'fs.rmSync(\"/\")'",
      "sh",
      "download",
      "-x 'rm -rf /'",
      "--package x rimraf src",
      "--help",
    ],
    ...["--cwd=a/b rimraf src", "A=1 rm -rf /", "'a\\rm' -rf /", "dlx rimraf src", "x rimraf src", "origin ''"],
    ...["'a'--force", "'{print >  \"a\"}'"],
  ];
  // The dialects share one table, so a third of the lines do for the second. Every pair of parts is still among them.
  const stride = dialect === "bash" ? 1 : 3;
  const texts = programs.flatMap((name, row) =>
    verbs.flatMap((verb, column) =>
      endings.filter((_, at) => (row + column + at) % stride === 0).map((end) => `${name} ${verb} ${end}`),
    ),
  );
  const { wrong, taken } = await disagreements(texts, dialect);
  expect(wrong).toEqual([]);
  expect(taken).toBeGreaterThan(5000);
});

test.each(["bash", "powershell"])("no stray syntax hides a command from the quick path in %s", async (dialect) => {
  const part = fc.constantFrom(
    ..."'\"\\;&|# \n`$>{}()",
    "ls ",
    "echo ",
    "rm -rf /",
    " 2>&1",
    "$(",
    "--% ",
    "\"$(cat <<'EOF'\n",
    '\nEOF\n)"',
  );
  const samples = await fc.sample(fc.array(part, { maxLength: 8 }), { seed: 20, numRuns: 30_000 });
  const texts = samples.map((parts) => `echo ${parts.join("")}`).filter((text) => text.includes("rm -rf"));
  const { wrong, taken } = await disagreements(texts, dialect);
  expect(wrong).toEqual([]);
  expect(taken).toBeGreaterThan(50);
});

test("the quick path takes no labelled case that must be denied", async () => {
  const denied = (await Promise.all(CASE_FILES.map(readCases))).flat().filter((each) => each.expect === "block");
  const taken = denied.filter(({ command, tool }) => classesOf(command, tool === "Bash" ? "bash" : "powershell"));
  expect(denied.length).toBeGreaterThan(500);
  expect(taken).toEqual([]);
});

test.each([
  ["git status && git diff --stat | tail -5", "readOnly"],
  ['grep -rn "a\\|b" "$HOME/src" 2>/dev/null | head -20', "readOnly"],
  ["find . -name '*.ts' | xargs wc -l", "readOnly"],
  ["docker ps; gh pr view 3; curl -s localhost:3000/health", "readOnly"],
  ["openssl rand -hex 8", "mayWrite"],
  ["npm install left-pad", "mayWrite"],
  ["gh api repos/a/b/pulls/3/comments", "readOnly"],
  ["CI=1 npm test -- --run", "needsRules"],
  ["mise run lint && cargo clippy -- -D warnings", "needsRules"],
  ["source .venv/bin/activate && python -m pytest -x", "needsRules"],
  ['cd src && node tool.js --out "$TMPDIR/x" | sed -n 1,20p', "needsRules"],
])("%s needs no parser before it runs", (text, quickClass) => expect(classesOf(text)).toContain(quickClass));
