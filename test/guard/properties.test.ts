import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { CASE_FILES, readCases } from "../../scripts/guard-cases.ts";
import { objectionsTo, rememberGitsAnswers, repository } from "./fixture.ts";

const sandbox = repository("dirty", true);
rememberGitsAnswers();
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const seed = 20;

const PREFIXES = [
  "sudo -u root",
  "doas",
  "env A=1",
  "command",
  "nohup",
  "nice -n 5",
  "timeout -k 1 5",
  "stdbuf -oL",
  "flock /tmp/lock",
  "npx -y",
  "pnpm exec",
  "uv run",
  "bundle exec",
  "fable check --",
  "fable watchdog run --",
  "echo x | xargs -I@@",
];

const WRAPPERS = [
  ...PREFIXES.map((prefix) => (text) => `${prefix} sh -c ${quoted(text)}`),
  (text) => `(${text}\n)`,
  (text) => `{ ${text}\n} 2>/dev/null`,
  (text) => `true && { ${text}\n} &`,
  (text) => `{ ${text}\n} | cat`,
  (text) => `if true; then ${text}\nfi`,
  (text) => `for i in 1 2; do ${text}\ndone`,
  (text) => `echo "$( ${text}\n)"`,
  (text, depth) => `f${depth}() { ${text}\n}; f${depth}`,
  (text, depth) => `bash <<'END${depth}'\n${text}\nEND${depth}`,
  (text) => `eval ${quoted(text)}`,
  (text) => `git -c ${quoted(`alias.go=!${text}\n`)} go`,
  (text) => `trap ${quoted(text)} EXIT`,
  (text) => `printf %s ${quoted(text)} | bash`,
  (text) => `find . -maxdepth 0 -exec sh -c ${quoted(text)} \\;`,
  (text) => `fable card add tidy --accept ${quoted(text)}`,
  (text) =>
    `pwsh -EncodedCommand ${Buffer.from(`bash -c '${text.replaceAll("'", "''")}'`, "utf16le").toString("base64")}`,
];

test("a denied command stays denied in any nest of wrappers", async () => {
  const denied = fc.constantFrom("rm -rf ~", "git reset --hard", "rm -r notes", "git push -f", "dropdb shop");
  const nest = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(denied, nest, async (command, wrappers) => {
      const text = wrappers.reduce((inner, wrap, depth) => wrap(inner, depth), command);
      const rules = (await objectionsTo(text, sandbox)).map(({ rule }) => rule);
      expect([text, rules]).toEqual([text, [expect.not.stringContaining("unreadable")]]);
    }),
    { seed, numRuns: 300 },
  );
});

test.each([...PREFIXES, "ssh host", "docker exec app", "kubectl exec pod --"])(
  "%s does not hide a catastrophe",
  async (prefix) => {
    expect(await objectionsTo(`${prefix} rm -rf /`, sandbox)).toMatchObject([{ rule: "guard-catastrophe" }]);
  },
);

test("a denied command is harmless as quoted text", async () => {
  const cases = (await Promise.all(CASE_FILES.map(readCases))).flat();
  for (const { command } of cases.filter((each) => each.expect === "block")) {
    expect(await objectionsTo(`git commit -m ${quoted(command)}`, sandbox)).toEqual([]);
  }
});

test("no mixture of real commands and stray syntax makes the guard throw", async () => {
  const commands = (await Promise.all(CASE_FILES.map(readCases))).flat().map(({ command }) => command);
  const cut = fc
    .tuple(fc.constantFrom(...commands), fc.nat(40), fc.nat(80))
    .map(([text, from, length]) => text.substr(from % 2 ? 0 : from, length));
  const syntax = fc.constantFrom(
    ..."\"'`$(){}[]<>|&;\\\n\0*~ ",
    "$(",
    "${",
    "<<",
    "$((",
    "\uFFFC",
    "\uD800",
    "__proto__",
    "constructor",
  );
  const text = fc.array(fc.oneof(cut, syntax, fc.string({ unit: "binary", maxLength: 4 })), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom("Bash", "Bash", "PowerShell"), async (parts, tool) => {
      expect(await objectionsTo(parts.join(""), sandbox, tool)).toBeArray();
    }),
    { seed, numRuns: 1500 },
  );
});

test.each([
  ["a very deep path", `rm -rf ${"a/".repeat(200_000)}`],
  ["a path just short enough", `rm -rf ${"a/".repeat(1900)}`],
  ["a pattern of stars", `rm -rf ${"*a".repeat(1000)}b`],
  ["a pattern of brackets", `find . -name '${"[".repeat(300_000)}' -delete`],
  ["a long sum", `echo $((${"1+".repeat(50_000)}1))`],
  ["a long pipeline", `${"cat | ".repeat(9000)}xargs rm`],
  ["a long chain", `${"cd a && ".repeat(9000)}true`],
  ["many branches", `${Array.from({ length: 3000 }, (_, n) => `true && a${n % 50}=$a${(n + 1) % 50}${n}`).join("\n")}`],
  ["many targets", "rm -f file{1..5000}"],
  ["many brackets for find", `find . ${"\\( ".repeat(20_000)} -delete`],
  ["a long program", `python3 -c "${"os.remove(a+a);a=a+a;".repeat(30_000)}"`],
  ["an unclosed string in a program", `node -e "exec('${"a\\\\".repeat(200_000)}"`],
  ["a long heredoc", `cat > big.txt <<EOF\n${"some $text\n".repeat(80_000)}EOF`],
])("a catastrophe after %s is denied", async (_name, text) => {
  const rules = (await objectionsTo(`${text}\nrm -rf /`, sandbox)).map(({ rule }) => rule);
  expect(rules).toContainAnyValues(["guard-catastrophe", "guard-unreadable"]);
});
