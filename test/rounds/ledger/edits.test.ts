import { expect, test } from "bun:test";
import * as fc from "fast-check";
import {
  asOneLine,
  asPlainText,
  nextCardId,
  withCardAdded,
  withCardClosed,
  withoutPause,
  withPause,
} from "../../../src/rounds/ledger/edits.ts";
import { hasSubstance } from "../../../src/rounds/ledger/fields.ts";
import { parseLedger } from "../../../src/rounds/ledger/parse.ts";
import { readMarkdown } from "../../../src/rounds/markdown.ts";
import { splitLines } from "../../../src/system/encoding.ts";

const RUNS = { seed: 5, numRuns: 2000 };
const INLINE = [
  ...[
    "- ",
    "[ ]",
    "[x]",
    "[~]",
    "【ｘ】",
    "1. ",
    " ",
    "\u3000",
    " -- ",
    "(",
    ")",
    "**",
    "`",
    "``",
    "\\",
    ":",
    "<",
    ">",
  ],
  ...["<!--", "-->", "evidence:", "acceptance: ", "deferred: ", "验证：", "not ", "PAUSED: ", "some words", "😀", "$&"],
];
const madeOf = (pieces, maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((all) => all.join(""));
const words = madeOf(INLINE, 8).map(asOneLine).filter(Boolean);
const ledgers = madeOf(
  [...INLINE, "\n", "\r\n", "\n  ", "\n```", "\n- [ ] ", "\n- [x] ", "\n  * [ ] ", "\n- [ ] card "],
  25,
);
const facts = ({ state, text, acceptance, evidence, reason }) => ({ state, text, acceptance, evidence, reason });

test("any text can be read", () => {
  fc.assert(
    fc.property(fc.oneof(ledgers, fc.string({ unit: "binary" })), (source) => {
      const lines = splitLines(source);
      for (const { line } of parseLedger(source).cards) expect(lines[line.number - 1]).toHaveLength(line.text.length);
    }),
    RUNS,
  );
});

test("an added card reads back as it was given, and changes no other", () => {
  fc.assert(
    fc.property(ledgers, words, words, (source, text, acceptance) => {
      fc.pre(!readMarkdown(source).unclosed && !/^<[^<>]*>$/.test(acceptance));
      const before = parseLedger(source);
      const edited = withCardAdded(source, nextCardId(before), text, acceptance);
      expect(edited).toStartWith(source);
      expect(parseLedger(edited).cards.map(facts)).toEqual([
        ...before.cards.map(facts),
        { state: "open", text, acceptance },
      ]);
    }),
    RUNS,
  );
});

test("closing a card changes its line alone, and keeps its command", () => {
  const names = fc.constantFrom("evidence", "deferred");
  fc.assert(
    fc.property(ledgers, fc.nat(), names, words, (source, pick, name, value) => {
      const { cards } = parseLedger(source);
      fc.pre(cards.length > 0 && hasSubstance(name, value));
      const index = pick % cards.length;
      const card = cards[index];
      let edited: string;
      try {
        edited = withCardClosed(source, card, name, asPlainText(value));
      } catch (error) {
        expect([error.message, card.line.text]).toEqual([
          expect.stringContaining("unclosed"),
          expect.stringMatching(/`|<!--/),
        ]);
        return;
      }
      const others = (text) => splitLines(text).toSpliced(card.line.number - 1, 1);
      const after = parseLedger(edited).cards;
      expect(others(edited)).toEqual(others(source));
      expect(after.toSpliced(index, 1).map(facts)).toEqual(cards.toSpliced(index, 1).map(facts));
      expect(after[index].acceptance).toBe(card.acceptance);
      expect(after[index]).toMatchObject(
        name === "evidence" ? { state: "done", evidence: value } : { state: "deferred", reason: value },
      );
    }),
    RUNS,
  );
});

test("colour codes at any place change no edit, and none is lost", () => {
  const CODE = "\x1b[1;32m";
  const edits = [
    (source) => withCardAdded(source, "9", "new", "make"),
    (source) => withCardClosed(source, parseLedger(source).cards[0], "deferred", "later"),
    (source) => withPause(source, parseLedger(source), "another reason"),
  ];
  fc.assert(
    fc.property(ledgers, fc.array(fc.nat(), { minLength: 1 }), fc.constantFrom(...edits), (rest, places, edit) => {
      const plain = `- [ ] first\r\nPAUSED: lunch\n${rest}`;
      fc.pre(!readMarkdown(plain).unclosed && !plain.includes("\x1b"));
      const at = new Set(places.map((place) => place % plain.length));
      const edited = edit(plain.replace(/./gs, (sign, index) => (at.has(index) ? CODE + sign : sign))).split(CODE);
      expect([edited.join(""), edited.length - 1]).toEqual([edit(plain), at.size]);
    }),
    RUNS,
  );
});

test("a pause and a resume give the file back", () => {
  fc.assert(
    fc.property(ledgers, words, (source, reason) => {
      fc.pre(parseLedger(source).paused === undefined);
      const paused = withPause(source, parseLedger(source), `why ${reason}`);
      expect(parseLedger(paused).paused).toBe(`why ${reason}`);
      expect(withoutPause(paused, parseLedger(paused))).toBe(source);
    }),
    RUNS,
  );
});

test.each([
  ["- [ ] a <!-- note -->", "- [x] a -- evidence: 9 tests pass <!-- note -->"],
  ["- [ ] a<!-- note -->", "- [x] a -- evidence: 9 tests pass <!-- note -->"],
  ["* ［］ a -- evidence: <what>", "* ［x］ a -- evidence: 9 tests pass"],
  ["- [ ] a -- acceptance:\n  `make`", "- [x] a -- evidence: 9 tests pass -- acceptance:\n  `make`"],
  ["- [x] a -- evidence: seen by Dana", "- [x] a -- evidence: seen by Dana -- evidence: 9 tests pass"],
])("ticking %j", (source, expected) => {
  expect(withCardClosed(source, parseLedger(source).cards[0], "evidence", "9 tests pass")).toBe(expected);
});

test.each(["`", "`` ` ", "<!--", "<!-- -->", "evidence:", " ", "-", "[", "<", "\n  x", "\n- [ ] a"])(
  "a card with 100,000 of %j is read",
  (piece) => expect(parseLedger(`- [ ] a -- evidence: ${piece.repeat(100_000)}.`).cards[0].state).toBe("open"),
);
