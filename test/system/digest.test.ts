import { expect, test } from "bun:test";
import { quickDigest } from "../../src/system/digest.ts";

test("texts that are nearly alike get distinct quick digests, of one length", () => {
  const texts = Array.from({ length: 100_000 }, (_, n) => [`/home/dev/${n}/app`, `${n}`, `ls ${n} 文`]).flat();
  const digests = new Set([...texts, "", "\0", "\0\0"].map(quickDigest));
  expect(digests.size).toBe(texts.length + 3);
  expect([...digests].filter((name) => !/^[\da-f]{16}$/.test(name))).toEqual([]);
});

test("so do long texts, wherever they differ", () => {
  const texts = Array.from({ length: 5000 }, (_, n) => `${"a".repeat(n)}文${"a".repeat(5000 - n)}`);
  const digests = new Set(texts.map(quickDigest));
  expect(digests.size).toBe(texts.length);
  expect([...digests].filter((name) => !/^[\da-f]{16}$/.test(name))).toEqual([]);
});
