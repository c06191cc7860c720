import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { currentCard, findCard, ledgerState } from "../../../src/rounds/ledger/ledger.ts";
import { parseLedger } from "../../../src/rounds/ledger/parse.ts";
import { readTextFile } from "../../../src/system/files.ts";
import { readAsset } from "../../../src/system/self.ts";
import expected from "./fixtures/expected.json";

const only = (text) => {
  const { cards, unreadable } = parseLedger(text);
  expect([cards.length, unreadable]).toEqual([1, []]);
  return cards[0];
};

test.each(Object.entries(expected))("%s is read as a careful person would", (name, counts) => {
  const { cards, paused, unreadable } = parseLedger(readTextFile(join(import.meta.dir, "fixtures", name)).text);
  const inState = (wanted) => cards.filter(({ state }) => state === wanted);
  expect({
    open: inState("open").length,
    done: inState("done").length,
    deferred: inState("deferred").length,
    paused: paused !== undefined,
    doneWithoutEvidence: inState("done").filter(({ evidence }) => !evidence).length,
  }).toEqual(counts);
  expect(unreadable).toEqual([]);
});

test.each([
  ["-[ ] task", "open", "1"],
  ["- []task", "open", "1"],
  ["-   [  ]   task", "open", "1"],
  ["- [ x] task", "done", "1"],
  ["- [X ] task", "done", "1"],
  ["-\u3000[\u3000]\u3000task", "open", "1"],
  ["-\u00a0[\u00a0] task", "open", "1"],
  ["－［ｘ］７．task", "done", "7"],
  ["- 【～】 3、task", "deferred", "3"],
  ["• [✔️] task", "open", "1"],
  ["4. [x] task", "done", "4"],
  ["4) [ ] 9b) task", "open", "9b"],
  ["- [ ] 2.1 task", "open", "2.1"],
  ["- [ ] **T-3:** task", "open", "T-3"],
  ["- [ ] #12 task", "open", "12"],
  ["- [ ] **Card 5: task**", "open", "5"],
  ["- [ ] Task 5 — task", "open", "5"],
  ["- [ ] **5. task**", "open", "5"],
  ["- [ ] **T5** task", "open", "T5"],
  ["- [ ] [T5] task", "open", "T5"],
  ["- [ ] C5 - task", "open", "C5"],
  ["- [ ] task <!-- evidence: only a comment -->", "open", "1"],
])("%j is a card", (line, state, id) => {
  expect(only(line)).toMatchObject({ state, id, text: "task", evidence: undefined });
});

test.each([
  "404 page",
  "10:30 stand-up",
  "3 retries at most",
  "3 - 4 retries",
  "Card 5 layout",
  "handle <!-- in templates",
  "邮箱验证：发送",
])("%j is all title", (text) => expect(only(`- [ ] ${text}`)).toMatchObject({ id: "1", text }));

test.each([
  "- [x](https://example.com)",
  "- [docs](docs/a.md)",
  "- [measured] the cache is cold",
  "[x]: https://example.com",
  "Tick a box with [x] when done.",
  "- (a) first option",
  "- [[wiki link]]",
  "[ ] open · [x] done · [~] deferred",
  "- ✅ 12 tests pass",
  "| name | string[] |",
  "---",
  "````\n```\n- [ ] sample\n```\n````",
])("%j is prose", (text) => expect(parseLedger(text)).toMatchObject({ cards: [], unreadable: [] }));

test.each([
  "[ ] no bullet",
  "- [ no closing bracket",
  "- [x half a box",
  "- x] half a box",
  "- [xx] doubled",
  "- [done] a word",
  "- ( ) round",
  "- [[ ]] doubled brackets",
  "> - [ ] quoted",
  "## [ ] heading",
  "- ☐ a glyph",
  "- ⬜ an emoji",
  "- ✅ 3. an emoji",
  "- \\[ \\] escaped by an editor",
  "| 1 | Parser | [ ] |",
  "\x1b[2J- [ ] pasted from a terminal",
  "\u200b- [ ] after a zero-width space",
  "-\0 \0[\0 \0]\0 \0a\0",
  "```\n- [ ] behind a fence that never ends",
  "<!-- note\n- [ ] behind a comment that never ends",
])("%j is reported with its line", (text) => {
  const ledger = parseLedger(`# Round\n\n${text}\n`);
  expect(ledger.unreadable.map(({ line }) => line)).toEqual([3]);
  expect(ledgerState(ledger)).toBe("active");
});

describe("fields", () => {
  test.each([
    ["a -- 证据：测试全部通过了", "测试全部通过了"],
    ["a（凭证: 截图在 shots 目录）", "截图在 shots 目录"],
    ["a **Evidence:** 12 tests pass", "12 tests pass"],
    ["a [VERIFIED: 12 tests pass]", "12 tests pass"],
    ["a -- evidence: <https://ci.example.com/1>", "<https://ci.example.com/1>"],
    ["a -- evidence:\n  - 12 tests pass", "- 12 tests pass"],
    ["a -- evidence: ran\n  the whole suite", "ran the whole suite"],
    ["a -- evidence: 12 tests pass -- evidence:\n  an older note", "12 tests pass"],
    ["a -- evidence: 12 pass, 1 pending", "12 pass, 1 pending"],
    ["a -- evidence: pending", undefined],
    ["a -- evidence: TODO later", undefined],
    ["a -- evidence: (to be added)", undefined],
    ["a -- evidence: 12345", undefined],
    ["a -- evidence: ok -- acceptance: `make test`", undefined],
    ["a -- evidence: ok\n  note: something else entirely", undefined],
    ["a -- evidence: ........", undefined],
    ["a -- evidence: `<command>` -> <result>", undefined],
    ["a -- not verified: no database here", undefined],
    ["a -- 未验证：这里没有数据库", undefined],
    ["a -- acceptance: `grep 'evidence: something' log`", undefined],
  ])("the evidence of %j", (body, evidence) => expect(only(`- [x] ${body}`).evidence).toBe(evidence));

  test.each([
    ["a -- acceptance: `make test` exits 0", "make test"],
    ["a（验收：`make test`）", "make test"],
    ["a\n  Acceptance:\n    run `make test`", "make test"],
    ["a -- acceptance: `` test `id -u` = 0 ``", "test `id -u` = 0"],
    ["a stray ` -- acceptance: `make test`", "make test"],
    ["a -- acceptance: `grep -q '<!--' page.html`", "grep -q '<!--' page.html"],
    ["a -- acceptance: `make` && `make test` prints OK", "make && make test"],
    ["a -- acceptance: `make` and `make test` both pass", "make && make test"],
    ["a -- acceptance: `make`, then `cd t; make`", "make && (cd t; make)"],
    ["a\n  Acceptance:\n  - `make`\n  - `make test`", "make && make test"],
    ["a -- acceptance: `make` and `dist/app.js` exists", "make"],
    ["a -- acceptance: `make` - `0 errors`", "make"],
    ["rename `rm_all`", undefined],
    ["a -- acceptance: the page shows `Saved`", undefined],
    ["a -- acceptance: `<command>`", undefined],
    ["a -- acceptance:\n  ```sh\n  make\n  make test\n  ```", undefined],
  ])("the command of %j", (body, command) => expect(only(`- [ ] ${body}`).acceptance).toBe(command));

  test.each([
    ["a -- 搁置：下轮", "下轮"],
    ["a (推迟: 等接口)", "等接口"],
    ["a -- deferred: x", undefined],
    ["a -- deferred: <why>", undefined],
  ])("the reason of %j", (body, reason) => expect(only(`- [~] ${body}`).reason).toBe(reason));
});

describe("directives", () => {
  test.each([
    ["PAUSED: a hotfix", "a hotfix"],
    ["paused - a hotfix", "a hotfix"],
    ["Paused — a hotfix", "a hotfix"],
    ["PAUSED a hotfix", "a hotfix"],
    ["**PAUSED:** a hotfix", "a hotfix"],
    ["- [ ] card\nPAUSED: a hotfix", "a hotfix"],
    ["- PAUSED: a hotfix", "a hotfix"],
    ["## PAUSED: a hotfix", "a hotfix"],
    ["## Paused: ideas for later", undefined],
    ["- paused: the export job", undefined],
    ["Paused jobs are retried", undefined],
    ["Paused-state handling comes later", undefined],
    ["PAUSED_JOBS is the table", undefined],
    ["PAUSED", undefined],
    ["PAUSED: no", undefined],
    ["PAUSED: <why>", undefined],
    ["- [ ] card\n  paused: only this card", undefined],
  ])("the pause of %j", (text, reason) => expect(parseLedger(text).paused).toBe(reason));

  test("prose is no wrong directive, but a typo is", () => {
    expect(parseLedger("Routing: uses the hash router\nTier: conservativ\n").badDirectives).toMatchObject([
      { line: 2 },
    ]);
  });

  test("the first valid one counts, and a wrong one is named", () => {
    const ledger = parseLedger("TIER: fast\ntier：Throughput\nTIER: conservative\nRouting: frugal\nMODE: light\n");
    expect(ledger).toMatchObject({
      tier: "throughput",
      routing: "frugal",
      mode: "light",
      badDirectives: [{ line: 1 }],
    });
  });
});

describe("ids", () => {
  test("a list numbered 1, 1, 1 goes by position", () => {
    expect(parseLedger("1. [ ] a\n1. [ ] b\n1. [ ] c").cards.map(({ id }) => id)).toEqual(["1", "2", "3"]);
  });

  test("a label that is also another card's position is refused", () => {
    expect(() => findCard(parseLedger("- [ ] 2. a\n- [ ] b"), "2")).toThrow("lines 1, 2");
  });

  test("the current card is the first open one", () => {
    expect(currentCard(parseLedger("- [x] 1. a\n- [ ] 5. b\n- [ ] 6. c")).id).toBe("5");
  });
});

test("the template holds no card, no directive and no fault", () => {
  const ledger = parseLedger(readAsset("templates/LEDGER.md"));
  expect(ledger).toEqual(parseLedger(""));
});
