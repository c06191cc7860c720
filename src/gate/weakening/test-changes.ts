import type { FileTexts } from "../../snapshots/changes.ts";
import { isTestFile } from "../../snapshots/code.ts";
import { oneLine } from "../../system/wording.ts";
import { assertionsIn, isLiteral, shapeOf, textOf, wordOf } from "./assertions.ts";
import { isTestData } from "./files.ts";
import { surplus, type Weakening } from "./finding.ts";
import { bodyOf, type Change, changeOf, shareIn, substanceOf, tokensOf, wordsOf } from "./one-test.ts";
import { followsProduct, type ProductChange } from "./product.ts";
import { readTestFile, skipsOf, type Test, type TestFile } from "./test-file.ts";

/** Past this many, a change is a migration, and comparing each test with each would take too long. */
const MOST_COMPARED = 200;
const LONGEST_FILE = 500_000;
/** The names by which runners find test files. */
const COLLECTED =
  /(?:^|\/)test_[^/]*\.py$|(?:^|\/)[^_./][^/]*_test\.go$|\.(?:test|spec)\.\w+$|_(?:test|spec)\.(?!go)\w+$|(?:Tests?|IT)\.(?:java|kt)$/;

function mayHoldTests({ path, before, after }: FileTexts): boolean {
  const isSource = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|swift|cs|rb|php|[rR]|dart|exs|cpp)$/.test(path);
  const hasOwnTests = path.endsWith(".rs") && /#\[(?:\w+::)?(?:rs)?test\b/.test(`${before}${after}`);
  return isSource && (isTestFile(path) || hasOwnTests) && (before ?? after ?? "").length < LONGEST_FILE;
}

function readAll(files: readonly FileTexts[], side: "before" | "after"): TestFile {
  const read = files.map((file) => readTestFile(file.path, file[side] ?? ""));
  return { tests: read.flatMap(({ tests }) => tests), others: read.flatMap(({ others }) => others) };
}

/** The same test after the change: by its name, or else the new test that is most like it. */
function successorOf(old: Test, changed: readonly Test[], added: readonly Test[]): Test | undefined {
  const words = bodyOf(old).map(wordOf);
  const namesakes = changed.filter(({ name, path }) => name === old.name && path === old.path);
  const ranked = (namesakes.length > 0 ? namesakes : added)
    .map((test) => ({ test, likeness: shareIn(words, bodyOf(test).map(wordOf)) + (test.name === old.name ? 1 : 0) }))
    .sort((a, b) => b.likeness - a.likeness);
  return ranked.find(({ likeness }) => likeness >= 0.6)?.test;
}

function weakeningOf({ path, name }: Test, [kind, deed, isCommon]: Change): Weakening {
  return { kind, path, test: name, deed: `${deed} "${oneLine(name, 60)}"`, isCommon };
}

function changedTests(earlier: TestFile, later: TestFile, readProduct: () => ProductChange): Weakening[] {
  const keyOf = (test: Test): string => `${test.skips} ${textOf(tokensOf(test))}`;
  const [gone, changed] = [surplus(earlier.tests, later.tests, keyOf), surplus(later.tests, earlier.tests, keyOf)];
  if (gone.length === 0 || Math.max(gone.length, changed.length) > MOST_COMPARED) return [];
  const product = readProduct();
  const added = surplus(changed, gone, ({ path, name }) => `${path} ${name}`);
  const asserted = (tests: readonly Test[]): string[] =>
    assertionsIn(tests.map(({ statement }) => statement)).map(({ text }) => text);
  const [was, is] = [asserted(gone), asserted(changed)];
  const comparison = {
    product,
    lost: new Set(surplus(was, is)),
    added: new Map(added.map((test) => [test, bodyOf(test).map(wordOf)])),
    isCutExplained: product.isCut || is.length > was.length,
  };

  const isDuplicate = (old: Test): boolean =>
    later.tests.some(
      (test) =>
        test.statement.tokens.length === old.statement.tokens.length && textOf(bodyOf(test)) === textOf(bodyOf(old)),
    );
  const rewritten =
    changed.length > 0 ? [...changed.map(tokensOf), ...later.others.map(({ tokens }) => tokens.filter(isLiteral))] : [];
  const covered = rewritten.flatMap(wordsOf);
  const deletion = (old: Test): Change | undefined => {
    const livesOn = isDuplicate(old) || shareIn(substanceOf(old), covered) >= 0.7;
    const wasIdle = skipsOf(old).length > 0 || followsProduct(tokensOf(old).map(wordOf), product);
    return livesOn || wasIdle ? undefined : ["deleted", "deleted", comparison.isCutExplained];
  };
  return gone.flatMap((old) => {
    const now = successorOf(old, changed, added);
    const change = now ? changeOf(old, now, comparison) : deletion(old);
    return change ? weakeningOf(old, change) : [];
  });
}

/** Expected values that stand outside the tests: in constants beside them, and in recorded output. */
function changedValues(earlier: TestFile, later: TestFile, changes: readonly FileTexts[]): Weakening[] {
  const shapes = new Set(later.others.map(({ tokens }) => shapeOf(tokens)));
  const constants = surplus(earlier.others, later.others, ({ tokens }) => textOf(tokens))
    .filter(({ tokens }) => shapes.has(shapeOf(tokens)) && !/^(?:async|def|class)$/.test(tokens[0]?.text ?? ""))
    .map(({ head }) => head[head.findIndex(({ text }) => text === "=" || text === ":") - 1]?.text);
  const users = later.tests.filter(
    (test) => constants.length > 0 && tokensOf(test).some(({ text }) => constants.includes(text)),
  );
  const recorded = changes.filter(({ path, before }) => isTestData(path) && before !== undefined);
  return [
    ...users.map((test) => weakeningOf(test, ["expectation", "changed the values used by", true])),
    ...recorded.map(
      ({ path }) => ({ kind: "expectation", path, deed: "changed a test's data", isCommon: true }) as const,
    ),
  ];
}

/** How a change weakens the tests that were there before it. */
export function weakenedTests(changes: readonly FileTexts[], readProduct: () => ProductChange): Weakening[] {
  const files = changes.some(({ before }) => before !== undefined) ? changes.filter(mayHoldTests) : [];
  const wereCollected = files.some(({ path, after }) => after === undefined && COLLECTED.test(path));
  const stillRun = files.filter(({ path, before }) => before !== undefined || !wereCollected || COLLECTED.test(path));
  const [earlier, later] = [readAll(files, "before"), readAll(stillRun, "after")];
  const values = changedValues(earlier, later, changes);
  return [
    ...changedTests(earlier, later, readProduct),
    ...(values.length > 0 && !readProduct().isChanged ? values : []),
  ];
}
