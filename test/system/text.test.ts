import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { decodeText, encodeText } from "../../src/system/encoding.ts";
import { safeFileName } from "../../src/system/file-names.ts";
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
