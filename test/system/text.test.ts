import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { digest } from "../../src/system/digest.ts";
import { decodeText, encodeText } from "../../src/system/encoding.ts";
import { safeFileName } from "../../src/system/file-names.ts";
import { textDigest } from "../../src/system/text-digest.ts";
import { clip, listedPaths, oneLine, printable } from "../../src/system/wording.ts";

test("any bytes survive being read as text and written back", () => {
  const bytes = fc.tuple(fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf]), fc.uint8Array());
  fc.assert(
    fc.property(bytes, ([mark, body]) => {
      const original = Buffer.from([...mark, ...body]);
      expect(encodeText(decodeText(original))).toEqual(original);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ["efbbbf7bc3a97d", "{é}"],
  ["7b007d00", "{}"],
  ["007b007d", "{}"],
  ["fffe00007b0000007d000000", "{}"],
  ["4772f6df6520938094", "Größe “€”"],
  ["4772f681", "Grö\x81"],
  ["610062", "a\0b"],
])("the bytes %s read as %j", (hex, text) => {
  expect(decodeText(Buffer.from(hex, "hex")).text).toBe(text);
});

test("a stored digest names the same text, whatever its line ends", () => {
  expect(textDigest("Größe\r\n")).toBe(digest("Größe\n"));
});

test("outside text cannot drive a terminal", () => {
  expect(printable("a\x1b[2J\x1b]0;title\x07b\r\x08\u009bc\u202E\n\td")).toMatch(/^abc?\n\td$/);
  expect(oneLine("one\r\n\x1b[31mtwo")).toBe("one two");
});

test("clipping never splits a character", () => {
  expect(clip("😀😀😀", 4)).toBe("😀…");
});

test("names that look like paths become distinct plain segments", () => {
  const names = ["..", ".", "", "a/b", "a\\b", "a_b", "C:x", "nul", "x".repeat(500)].map(safeFileName);
  expect(new Set(names).size).toBe(names.length);
  expect(names.filter((name) => !/^[\w~-]{1,80}$/.test(name) || name === "nul")).toEqual([]);
});

test("a short list of paths names the user's work before tools' folders", () => {
  expect(listedPaths([".claude/a.md", ".claude/b.md", ".env", "sum.js"], 2)).toBe(".env, sum.js and 2 more");
});
