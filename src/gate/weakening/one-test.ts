import { isMark, opens, type Token } from "../../source/token.ts";
import { type Assertion, assertionsIn, codeOf, isLiteral, textOf, wordOf } from "./assertions.ts";
import { type Kind, surplus } from "./finding.ts";
import { followsProduct, type ProductChange } from "./product.ts";
import { skipsOf, type Test } from "./test-file.ts";

const MOST_ASSERTIONS = 100;
const PRINTS = /^(?:[lL]ogf?|[pP]rint\w*|warn|debug|info)$/;
/** It only makes sure that there is something to look into. */
const GUARDS =
  /\b(?:toBeDefined|is_(?:ok|err|some)|\w*Not(?:Null|Nil|None)|isPresent|is not None|not \. toBeNull|\. Error)\b/;
const CHECKS_SETUP = /\b(?:\w*[eE]rr == nil|NoError)\b/;
const ABSENT =
  /(?:Null|None|Nil|Empty|Undefined|is_none|is_empty|Times \( 0) [()]|(?:\(|,|==) (?:null|undefined|nil|None)(?: \)|$)/;
const AN_ERROR = /\b(?:is_err|Err|toThrow\w*|assertThrows|raises|assertRaises)\b/;
const CONDITIONAL = /[iI]f|On|cfg|return/;
/** What comes before a value that only labels a case, words a failure or allows time. */
const INCIDENTAL =
  /(?:\b(?:(?:Error|Fatal|Log|Skip)f?|Run|DisplayName|[sS]leep) \(|\b(?:id|reason) =|[tT]imeout [(:=])$/;
const SMALL_TOLERANCE = 0.01;

export function tokensOf({ statement }: Test): Token[] {
  return [...statement.marks, ...statement.tokens];
}

export function bodyOf(test: Test): Token[] {
  return tokensOf(test).filter(
    (token) => token.kind !== "mark" && token.text !== test.name && wordOf(token) !== `"${test.name}"`,
  );
}

/** The share of some words that others have too. */
export function shareIn(words: readonly string[], others: readonly string[]): number {
  const own = new Set(words);
  return own.intersection(new Set(others)).size / Math.max(own.size, 1);
}

function callsOf(tokens: readonly Token[]): string[] {
  return tokens.filter(({ kind }, at) => kind === "word" && isMark(tokens[at + 1], "(")).map(({ text }) => text);
}

/** Strings are taken apart, since a table may hold several values in one. */
export function wordsOf(tokens: readonly Token[]): string[] {
  return tokens.flatMap((token) => wordOf(token).match(/[\p{L}\d_]+/gu) ?? []);
}

/** What a test is about: its values and the functions that it calls. */
export function substanceOf(test: Test): string[] {
  return [...wordsOf(bodyOf(test).filter(isLiteral)), ...callsOf(tokensOf(test)).filter((name) => name !== test.name)];
}

/** All that differs between the two sides, so that what only moved is no loss. */
interface Comparison {
  readonly product: ProductChange;
  /** The texts of the assertions that no changed test has any more. */
  readonly lost: ReadonlySet<string>;
  /** The words of the tests that are new. */
  readonly added: ReadonlyMap<Test, readonly string[]>;
  /** The tests as a whole gained assertions, or the product lost something. */
  readonly isCutExplained: boolean;
}

export type Change = readonly [kind: Kind, deed: string, isCommon: boolean];

/** What a known way of comparing gains when it is made to accept more. */
function alternativesIn({ shape, isExact }: Assertion): number {
  return shape.match(shape.includes(" ==") || !isExact ? /\bor\b|\|\|/g : /Containing\b/g)?.length ?? 0;
}

/** The same comparison with more in it: a new field or argument, a cast, a sort, a further demand. */
function isExtended(old: Assertion, now: Assertion): boolean {
  const later = now.text.split(" ");
  let at = 0;
  return old.text.split(" ").every((word) => {
    at = later.indexOf(word, at) + 1;
    return at > 0;
  });
}

/** Whether an assertion about the same thing has taken its place, and is known to accept more. */
function isLoosened(old: Assertion, gained: readonly Assertion[]): boolean {
  const likeness = ({ operands }: Assertion): number => shareIn(old.operands, operands);
  const [now] = gained.toSorted((a, b) => likeness(b) - likeness(a) || a.slack - b.slack);
  if (!now || likeness(now) === 0) return false;
  // A first, small tolerance is how floating-point numbers should be compared.
  if (now.tolerance > (old.tolerance || SMALL_TOLERANCE)) return true;
  const isKept = likeness(now) === 1;
  if (isKept && (now.conditions > old.conditions || alternativesIn(now) > alternativesIn(old))) return true;
  // An error in place of a value, or something in place of nothing, is another outcome and not a wider one.
  const becameError = !AN_ERROR.test(old.shape) && AN_ERROR.test(now.shape) && !/\bnot\b/.test(now.shape);
  const isNegated = now.text.replace("Not", "").replace("!=", "==") === old.text;
  if (becameError || isNegated || ABSENT.test(old.text) || isExtended(old, now)) return false;
  const sameSubject = now.subject.length === 0 ? 1 : shareIn(now.subject, old.operands);
  const pinsValue = old.isExact && old.slack === 0;
  if (now.slack > old.slack) return sameSubject >= 0.5 && (pinsValue || !isKept);
  // `assert total` in place of `assert total == 4`.
  return pinsValue && !now.isExact && sameSubject === 1 && now.operands.length < old.operands.length;
}

/** A call that is new to a test may be a helper that asserts, or may throw. */
function makesNewCalls(old: Test, now: Test): boolean {
  const known = [...callsOf(tokensOf(old)), now.name];
  return callsOf(tokensOf(now)).some((name) => !known.includes(name) && !PRINTS.test(name));
}

function gainedCount(pattern: RegExp, old: Test, now: Test): number {
  const count = (test: Test): number => codeOf(tokensOf(test)).match(pattern)?.length ?? 0;
  return count(now) - count(old);
}

/** The rows of a test's table: brackets that begin a line, or stand side by side in a decorator. */
function rowsOf({ statement: { marks, tokens } }: Test): number {
  const inMarks = marks.filter((token, at) => opens(token) && isMark(marks[at - 1], ",", "["));
  return (
    inMarks.length +
    tokens.filter((token, at) => opens(token) && token.gap === "\n" && isMark(tokens[at - 1], ",", "[", "{")).length
  );
}

function isValue(token: Token): boolean {
  return isLiteral(token) || /^(?:true|false|none|some|null|nil)$/i.test(token.text);
}

function valuesOf(test: Test): string[] {
  const tokens = tokensOf(test);
  const isIncidental = (token: Token, at: number): boolean =>
    wordOf(token) === `"${test.name}"` ||
    (token.gap === "\n" && isMark(tokens[at - 1], ":")) || // Python's docstring
    INCIDENTAL.test(codeOf(tokens.slice(Math.max(at - 2, 0), at)));
  return tokens.filter((token, at) => isValue(token) && !isIncidental(token, at)).map(wordOf);
}

/** Whether a test that is otherwise the same has other inputs or expected values. */
function changesOnlyValues(old: Test, now: Test): boolean {
  const frameOf = (test: Test): string =>
    textOf(
      tokensOf(test).filter(
        (token) => /^(?:\w|[=!<>]=?)/.test(token.text) && !isValue(token) && token.text !== test.name,
      ),
    );
  return frameOf(old) === frameOf(now) && rowsOf(now) <= rowsOf(old);
}

/** Whether another assertion of the test, or a new test, checks what a lost one did. */
function livesOn(old: Assertion, now: Test, kept: readonly Assertion[], { added }: Comparison): boolean {
  if (GUARDS.test(old.shape) && kept.some(({ operands }) => shareIn(old.operands, operands) >= 0.5)) return true;
  const words = old.operands.filter((word) => !/^assert|^to[A-Z]|^(?:None|null|nil)$/.test(word));
  return added.entries().some(([test, others]) => test !== now && shareIn(words, others) >= 0.7);
}

function changeOfAssertions(old: Test, now: Test, comparison: Comparison): Change | undefined {
  const [was, is] = [assertionsIn([old.statement]), assertionsIn([now.statement])];
  const canFail = ({ slack }: Assertion): boolean => Number.isFinite(slack);
  const gained = surplus(is, was, ({ text }) => text).slice(0, MOST_ASSERTIONS);
  const lost = surplus(was, is, ({ text }) => text).filter((each) => canFail(each) && comparison.lost.has(each.text));
  if (lost.length > 0 && is.filter((each) => !canFail(each)).length > was.filter((each) => !canFail(each)).length)
    return ["emptied", "made an assertion always true in", false];
  const unexplained = lost.filter(({ operands }) => !followsProduct(operands, comparison.product));
  if (unexplained.length === 0 || rowsOf(now) > rowsOf(old)) return undefined;
  const checks = unexplained.filter((each) => !CHECKS_SETUP.test(each.shape) && !livesOn(each, now, is, comparison));
  const isCommon = comparison.isCutExplained;
  // Only a plain cut is counted. What a rewritten test no longer checks cannot be told that way.
  const isCut = gained.length === 0 && !makesNewCalls(old, now);
  if (isCut && is.length === 0) return ["emptied", "emptied", false];
  if (isCut && checks.length > 0) return ["loosened", "removed assertions from", isCommon];
  const valuesIn = (some: readonly Assertion[]): string[] =>
    some.flatMap(({ operands }) => operands.filter((word) => /^["\d]/.test(word)));
  const areJoined = lost.length > gained.length && shareIn(valuesIn(lost), valuesIn(gained)) === 1;
  const inspectsError = gainedCount(/\b(?:catch|except)\b/g, old, now) > 0;
  if (areJoined || inspectsError || !checks.some((each) => isLoosened(each, gained))) return undefined;
  return ["loosened", "loosened an assertion in", isCommon];
}

/** How one test is weaker than it was. */
export function changeOf(old: Test, now: Test, comparison: Comparison): Change | undefined {
  const [skipped, skips] = [skipsOf(old), skipsOf(now)];
  // pytest marks single rows of a table. A row is new if it brings values.
  const bringsValues = surplus(valuesOf(now), valuesOf(old)).length > gainedCount(/\bstrict =/g, old, now);
  if (skips.length > skipped.length + (bringsValues ? Math.max(gainedCount(/\bmarks =/g, old, now), 0) : 0))
    return ["skipped", "skipped", surplus(skips, skipped).every((skip) => CONDITIONAL.test(skip))];
  const change = changeOfAssertions(old, now, comparison);
  const lost = surplus(valuesOf(old), valuesOf(now));
  if (change || lost.length === 0) return change;
  const onlyLostRows = rowsOf(now) < rowsOf(old) && surplus(bodyOf(now), bodyOf(old), wordOf).length === 0;
  const keepsSteps = now.statement.children.length === old.statement.children.length;
  if (onlyLostRows && keepsSteps && !followsProduct(lost, comparison.product))
    return ["loosened", "removed cases from", true];
  if (comparison.product.isChanged || !changesOnlyValues(old, now)) return undefined;
  return ["expectation", "changed the values in", true];
}
