import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { cannotFail } from "../../../src/rounds/ledger/acceptance-command.ts";
import { TOKEN } from "../../memory/fake-secrets.ts";
import { LEDGER, round } from "../../rounds/round.ts";
import { FABLE, Sandbox } from "../../support/sandbox.ts";

const cards = (sandbox) => sandbox.fable(["card", "list", "--json"]).json().cards;

test("a round from nothing: add, fail, pass, defer", () => {
  const sandbox = new Sandbox();
  expect(sandbox.fable(["card", "list", "--json"]).json()).toEqual({ paused: false, cards: [] });
  expect(sandbox.fable(["card", "add", "Report", "--accept", "test -f report.txt"]).stdout).toBe(
    "Added card 1: Report\n",
  );
  sandbox.fable(["card", "add", "Logo"]);
  const before = sandbox.read(LEDGER);
  expect(sandbox.fable(["card", "done", "1", "--evidence", "trust me, it works"]).exitCode).toBe(1);
  expect(sandbox.read(LEDGER)).toBe(before);

  sandbox.write("report.txt", "");
  for (const cwd of [".", "src"]) expect(sandbox.fable(["card", "done", "1"], { cwd }).exitCode).toBe(0);
  expect(sandbox.read(LEDGER).match(/evidence:/g)).toHaveLength(1);
  expect(sandbox.fable(["card", "defer", "2", "no", "artwork"]).stdout).toContain("No card is open");
  const evidence = expect.stringMatching(/^`test -f report.txt` passed .*snapshot [\da-f]{12}/);
  expect(cards(sandbox)).toEqual([
    { id: "1", text: "Report", state: "done", acceptance: "test -f report.txt", evidence },
    { id: "2", text: "Logo", state: "deferred", acceptance: null, evidence: null },
  ]);
});

test.each([
  [["card", "done", "1"], 2, "--evidence"],
  [["card", "done", "1", "--evidence", "ok"], 2, "six characters"],
  [["card", "done", "9"], 1, "no card 9"],
  [["card", "done", "2", "--evidence", "seen working"], 1, "ambiguous: lines 2, 3"],
  [["card", "done", "4"], 1, "changed in the meantime"],
  [["card", "defer", "1", "x"], 2, "reason"],
  [["card", "add", " "], 2, "empty"],
  [["card", "add", "a", "--accept", "make\nmake test"], 2, "one line"],
  [["pause", "no"], 2, "reason"],
  [["card", "add", "Deploy", "--accept", `KEY=${TOKEN} make`], 1, "a credential"],
  [["card", "done", "1", "--evidence", `logged in with ${TOKEN}`], 1, "a credential"],
  [["card", "defer", "1", `${TOKEN} has expired`], 1, "a credential"],
  [["pause", `${TOKEN} has expired`], 1, "a credential"],
])("%j is refused", (args, exitCode, message) => {
  const rewrite = "cd .fable && echo '- [ ] 4. other' > LEDGER.md";
  const { sandbox } = round(`- [ ] 1. a\n- [ ] 2. b\n- [ ] 2. c\n- [ ] 4. d -- acceptance: \`${rewrite}\`\n`);
  expect(sandbox.fable(args)).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
  expect(sandbox.read(LEDGER)).not.toMatch(/\[[x~]\]|PAUSED/);
});

test("a runner that ran no test ticks nothing", () => {
  const { sandbox } = round("- [ ] 1. a -- acceptance: `bun test --pass-with-no-tests`\n");
  expect(sandbox.fable(["card", "done", "1"]).exitCode).toBe(1);
  expect(cards(sandbox)[0].state).toBe("open");
});

test("text cannot smuggle in a card, a pause or evidence", () => {
  const sandbox = new Sandbox();
  sandbox.fable(["card", "add", "a\nPAUSED: now\n- [x] b -- evidence: invented proof"]);
  expect(sandbox.fable(["card", "list", "--json"]).json()).toMatchObject({
    paused: false,
    cards: [{ text: "a PAUSED: now - [x] b -- evidence: invented proof", evidence: null }],
  });
});

test("edits keep UTF-16, the byte-order mark and CRLF", () => {
  const encoded = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const { sandbox } = round(encoded("# 账本\n* [ ] 登录  \n\n+ [ ] b"));
  sandbox.fable(["card", "done", "1", "--evidence", "截图在 shots 目录"]);
  sandbox.fable(["card", "add", "c"]);
  sandbox.fable(["pause", "a", "hotfix"]);
  const cardLines = "# 账本\n* [x] 登录 -- evidence: 截图在 shots 目录  \n\n+ [ ] b\n- [ ] 3. c\n";
  expect(readFileSync(sandbox.path(LEDGER))).toEqual(encoded(`PAUSED: a hotfix\n${cardLines}`));
  expect(sandbox.fable(["resume"]).stdout).toContain("2 open cards");
  expect(readFileSync(sandbox.path(LEDGER))).toEqual(encoded(cardLines));
});

test("an unreadable line is named", () => {
  expect(round("- [ ] a\n- [x b\n").sandbox.fable(["card", "list"]).stderr).toContain(".fable/LEDGER.md:2:");
});

test("40 callers at once lose nothing", async () => {
  const ids = Array.from({ length: 20 }, (_, n) => String(n + 1));
  const { sandbox } = round(ids.map((id) => `- [ ] ${id}. old\n`).join(""));
  const calls = ids.flatMap((id) => [
    ["add", `new ${id}`],
    ["done", id, "--evidence", `seen ${id} work`],
  ]);
  await Promise.all(calls.map((args) => sandbox.start([FABLE, "card", ...args]).done));
  const after = cards(sandbox);
  expect(after.slice(0, 20).map(({ evidence }) => evidence)).toEqual(ids.map((id) => `seen ${id} work`));
  expect(new Set(after.map(({ id }) => id)).size).toBe(40);
});

test("check --cards runs each ticked card's command again, once, and edits nothing", () => {
  const ledger = [
    "- [x] 1. a -- acceptance: `echo ran >> ../runs; test -f src/app.ts`",
    "- [x] 2. b -- acceptance: `echo ran >> ../runs; test -f src/app.ts`",
    "- [x] 3. c -- evidence: `touch ../never` was run",
    "- [ ] 4. d -- acceptance: `touch ../never`\n",
  ].join("\n");
  const { sandbox } = round(ledger);
  expect(sandbox.fable(["check", "--cards"]).exitCode).toBe(0);
  expect([sandbox.read("../runs"), sandbox.exists("../never")]).toEqual(["ran\n", false]);
  sandbox.git("rm", "-q", "src/app.ts");
  const run = sandbox.fable(["check", "--cards", "--json"]);
  expect([run.exitCode, ...run.json().cards.map(({ outcome }) => outcome)]).toEqual([1, "failed", "failed", "skipped"]);
  expect(sandbox.read(LEDGER)).toBe(ledger);
});

test("a ledger with terminal colour codes reads like a clean one, and edits keep the codes", () => {
  const coloured = [
    "\x1b[33mPAUSED: lunch break\x1b[0m",
    "\x1b[32m- [ ] 1. One -- acceptance: `\x1b[1mtr\x1b[0mue`\x1b[0m",
    "- [\x1b[31m \x1b[m] \x1b[01;31m\x1b[K2\x1b[m\x1b[K. Two",
    "\x1b[32m- [x] 3. Three\x1b[0m",
    "\x1b[2m  evidence: seen to work\x1b[0m",
    "\x1b[0m",
  ].join("\n");
  const codes = (text) => text.split("\x1b").map((part) => /^\[[\d;]*[mK]/.exec(part)?.[0]);
  const [plain, painted] = [Bun.stripANSI(coloured), coloured].map((ledger) => round(ledger).sandbox);
  expect(cards(painted).map(({ text }) => text)).toEqual(["One", "Two", "Three"]);
  for (const line of ["resume", "card defer 2 later", "card add Four", "pause again", "card defer 1 never"]) {
    expect([plain, painted].map((sandbox) => sandbox.fable(line.split(" ")).exitCode)).toEqual([0, 0]);
    expect(Bun.stripANSI(painted.read(LEDGER))).toBe(plain.read(LEDGER));
    expect(codes(painted.read(LEDGER))).toEqual(codes(coloured));
    expect(cards(painted)).toEqual(cards(plain));
  }
});

test("a pause says so when it has turned rounds on", () => {
  const sandbox = new Sandbox();
  const warnings = ["first", "second"].map((reason) => sandbox.fable(["pause", reason]).stderr);
  expect(warnings).toEqual([expect.stringContaining("There was no round, so this started one"), ""]);
});

test("a command that cannot fail does not close a card by itself", () => {
  const sandbox = new Sandbox();
  expect(sandbox.fable(["card", "add", "Ship it", "--accept", "true"]).stderr).toContain("cannot fail");
  expect(sandbox.fable(["lint"]).stdout).toContain("cannot fail");
  expect(sandbox.fable(["card", "done", "1"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("cannot fail"),
  });
  expect(cards(sandbox)[0].state).toBe("open");
  expect(sandbox.fable(["card", "done", "1", "--evidence", "the page is live"]).exitCode).toBe(0);
});

test.each([
  [true, [":", "exit 0", "/bin/true", "echo done && true", "npm test || true", "make; echo ok"]],
  [false, ["", "make && echo ok", "echo a | grep b", "set -e; make; echo ok", "make || exit 1; true", "make || exit"]],
  [false, ["grep -q 'a; echo b' notes", "test -f a || { echo no; false; }"]],
])("cannot fail is %p for %j", (expected, commands) => {
  expect(commands.filter((command) => cannotFail(command) !== expected)).toEqual([]);
});
