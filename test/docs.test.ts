import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHECKOUT } from "../scripts/compile.ts";
import { referenceFiles } from "../scripts/reference.ts";

const read = (path) => readFileSync(join(CHECKOUT, path), "utf8");

test("the reference pages match the code; `bun run docs` rewrites them", async () => {
  for (const [path, content] of Object.entries(await referenceFiles(read))) expect(read(path)).toBe(content);
});

test("links between pages lead somewhere", () => {
  const pages = ["*.md", "docs/*.md"].flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(CHECKOUT)]);
  const anchors = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/```.*?```|`.*?`/gs, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(join(CHECKOUT, target)) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
