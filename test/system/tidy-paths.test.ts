import { expect, test } from "bun:test";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import * as fc from "fast-check";
import { safeFileName } from "../../src/system/file-names.ts";
import { absolutePath, isAbsolutePath, isWithin, lastName, parentOf } from "../../src/system/paths.ts";

const piece = fc.constantFrom("/", sep, sep, "\\", "C:", "1:", "a", "ab", ".", "..", ".a");
const path = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));

test("paths that are handled by hand come out as node:path has them", () => {
  fc.assert(
    fc.property(path, path, (one, other) => {
      const way = relative(other, one);
      expect([
        isAbsolutePath(one),
        absolutePath(one, other),
        parentOf(one),
        lastName(one),
        isWithin(one, other),
      ]).toEqual([
        isAbsolute(one),
        resolve(other, one),
        dirname(one),
        basename(one),
        way.split(sep)[0] !== ".." && !isAbsolute(way),
      ]);
    }),
    { seed: 5, numRuns: 5000 },
  );
});

test.each(["", "-a", "a b", "é", "NUL", "com1", "a".repeat(81)])("%j is no plain file name", (name) => {
  expect(safeFileName(name)).toMatch(/^[\w-]{0,40}~[\da-f]{16}$/);
});
