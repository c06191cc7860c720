import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { listAssets } from "../../src/system/self.ts";
import { rulesFired } from "../memory/guards/judge.ts";
import { Sandbox } from "../support/sandbox.ts";

const sandbox = new Sandbox({
  shared: true,
  files: {
    "src/app.ts": "",
    ".gitignore": "dist/\n*.log\n.env\n.codex/\n",
    ".fable/config.jsonc": '{ "memory": { "readOnlyAgents": ["auditor"] } }',
  },
});
const asAgent = (agent_type, tool, input) => rulesFired(sandbox, tool, input, { agent_id: "a1", agent_type });
const DENIED = ["read-only-agent"];

test("every shipped agent but the builder is read-only, under a plugin's name too", async () => {
  const shipped = listAssets("agents").map((path) => path.slice("agents/".length, -".md".length));
  for (const name of [...shipped, "auditor", "general-purpose", "my-fable-critic"]) {
    const expected = /builder|general|my-/.test(name) ? [] : DENIED;
    for (const type of [name, `fable:${name}`]) {
      expect([type, await asAgent(type, "Edit", { file_path: "src/app.ts" })]).toEqual([type, expected]);
    }
  }
});

test("a temporary folder is open, unless it leads back into the project", async () => {
  symlinkSync(sandbox.path("src"), join(sandbox.tmp, "link"));
  expect(await asAgent("fable-critic", "Write", { file_path: join(sandbox.tmp, "try.ts") })).toEqual([]);
  expect(await asAgent("fable-critic", "Write", { file_path: join(sandbox.tmp, "link", "app.ts") })).toEqual(DENIED);
});

test.each([
  "echo x > src/app.ts",
  "cat <<END >> new.txt\nx\nEND",
  "sed -i.bak s/a/b/ src/app.ts",
  "perl -pi -e s/a/b/ src/app.ts",
  "ls | tee list.txt",
  "cp /tmp/fixed.ts src/app.ts",
  "cd src && bash -c 'rm app.ts'",
  "find src -name '*.ts' -delete",
  "git commit -am fix",
  "git stash",
  "find . -name '*.ts' -exec sed -i s/a/b/ {} +",
  "grep -rl old src | xargs sed -i s/old/new/",
  "git ls-files | xargs rm",
  "sed -i s/a/b/ $(git ls-files)",
  "git branch -D feature",
  "curl -so src/app.ts https://example.com",
  "pnpm add lodash",
  "cargo fmt",
  "fable undo --yes",
  "npx prettier --write .",
  "echo A=1 > .env",
  "echo a > .codex/notes.md",
  "gsed -i s/a/b/ src/app.ts",
  "sd old new src/app.ts",
  "npx rimraf src",
  "git --work-tree . apply fix.patch",
  `python3 -c "open('src/app.ts', 'w').write('x')"`,
])("denies %j", async (command) => {
  expect(await asAgent("fable-verifier", "Bash", { command })).toEqual(DENIED);
});

test.each([
  "npm test 2>&1 | tail -20",
  "grep -rn 'a > b' src 2>/dev/null",
  "sed -n 1,5p src/app.ts",
  "perl -Mstrict -ne print src/app.ts",
  "git diff HEAD~1 > /tmp/change.diff && git stash list && git log",
  "rm -rf dist && make > build.log",
  'cp -r . "$TMPDIR/copy" && cd "$TMPDIR/copy" && sed -i s/a/b/ src/app.ts && git checkout HEAD~1',
  'd=$(mktemp -d); echo x > "$d/a"; git -C "$d" add .',
  "fable check",
  "find /tmp/copy -name '*.ts' -exec sed -i s/a/b/ {} +",
  "grep -rl old /tmp/copy | xargs sed -i s/old/new/",
  "git ls-files | xargs wc -l",
  "git add -n . && git branch -a && git tag -l",
  "curl -o /dev/null https://example.com && curl -o - https://example.com",
  "npm ci",
  "cargo fmt --check && fable undo --list",
])("passes %j", async (command) => {
  expect(await asAgent("fable-verifier", "Bash", { command })).toEqual([]);
});

test.each([
  ["Set-Content -Encoding utf8 src/app.ts 'x'", DENIED],
  ["'x' | Out-File -FilePath src/app.ts", DENIED],
  ["Get-Content src/app.ts > $null; Copy-Item src/app.ts /tmp/app.ts", []],
])("in PowerShell: %s", async (command, rules) => {
  expect(await asAgent("fable-verifier", "PowerShell", { command })).toEqual(rules);
});
