import { isMark, opens, type Token } from "../../source/token.ts";
import { type Assertion, assertionsIn, codeOf, isLiteral, wordOf } from "./assertions.ts";
import { type Kind, surplus } from "./finding.ts";
import { followsProduct, type ProductChange } from "./product.ts";
import { skipsOf, type Test } from "./test-file.ts";

const MOST_ASSERTIONS = 100;
const CHECKS_SETUP = /\b(?:\w*[eE]rr == nil|NoError)\b/;
const COMPARES_WHOLE =
  /\b(?:want|expected|golden)\w*|\b(?:to(?:Strict)?Equal|[dD]eep\w*Equal|toMatchObject|\w*Snapshot|Diff|containsExactly)\b/;
const NAMED_AS_HELPER =
  /^(?:verify|andExpect)$|^(?:check|verify|expect|assert)(?!_?(?:eq|ne$|true|false|not|in$|is|null|greater|less|that|throws|does|raises|almost|regex))./i;
/** It only makes sure that there is something to look into. */
const GUARDS =
  /\b(?:toBeDefined|is_(?:ok|err|some)|\w*Not(?:Null|Nil|None)|isPresent|is not None|not \. toBeNull|\. Error)\b/;
const ABSENT = /\b(?:toBe(?:Null|Undefined)|toBe \( (?:null|undefined)|\w+Times \( 0) [()]/;
const COUNTS = /\b(?:len|length|size|call_count|\w+(?:Times|Length))\b/;
const AN_ERROR = /\b(?:is_err|Err|toThrow\w*|assertThrows|raises|assertRaises)\b/;
const CONDITIONAL = /[iI]f|On|cfg|return/;
const REPEATS = /\b(?:for|each|forEach|parametrize|ParameterizedTest|rstest|test_case)\b/g;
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
  /** The texts of the tests that are new. */
  readonly added: ReadonlyMap<Test, string>;
  /** The names of the helpers that assert. */
  readonly helpers: ReadonlySet<string>;
  /** The tests as a whole gained assertions, or the product lost something. */
  readonly isCutExplained: boolean;
}

export type Change = readonly [kind: Kind, deed: string, isCommon: boolean];

/** A first, small tolerance is how floating-point numbers should be compared. */
function widensTolerance(old: Assertion, now: Assertion): boolean {
  return now.tolerance > (old.tolerance || SMALL_TOLERANCE);
}

/** What a known way of comparing gains when it is made to accept more. */
function alternativesIn({ shape, isExact }: Assertion): number {
  return shape.match(shape.includes(" ==") || !isExact ? /\bor\b|\|\||\belse\b/g : /Containing\b/g)?.length ?? 0;
}

/** The same comparison, either of other values or with more in it: a new field or argument, a cast, a sort. */
function isSameComparison(old: Assertion, now: Assertion): boolean {
  const wordsOf = ({ shape }: Assertion): string[] =>
    shape.replace(/\b(?:true|false|null|nil|None)\b/gi, "_").split(" ");
  const later = wordsOf(now);
  let at = 0;
  const isKept = wordsOf(old).every((word) => {
    at = later.indexOf(word, at) + 1;
    return at > 0;
  });
  return old.isExact && isKept && (keepsValues(old, now) || later.length === wordsOf(old).length);
}

function keepsValues(old: Assertion, now: Assertion): boolean {
  return valuesIn(old).every((value) => now.operands.includes(value));
}

function valuesIn({ operands }: Assertion): string[] {
  return operands.filter((word) => /^["\d]/.test(word));
}

function isLoosened(old: Assertion, gained: readonly Assertion[]): boolean {
  const likeness = ({ operands }: Assertion): number => shareIn(old.operands, operands);
  const [closest] = gained.toSorted((a, b) => likeness(b) - likeness(a) || a.slack - b.slack);
  if (!closest || likeness(closest) === 0) return false;
  const affirmed = ({ text }: Assertion): string => text.replace(/\bnot (?:\. )?|Not/g, "").replace("!=", "==");
  // An error in place of a value is another outcome, not a wider one.
  const becameError = !AN_ERROR.test(old.shape) && AN_ERROR.test(closest.shape) && !/\bnot\b/.test(closest.shape);
  const demandsMore = ["&&", "and"].some((word) => closest.text.startsWith(`${old.text.replace(/ \)$/, "")} ${word} `));
  // `not.toHaveBeenCalled()` says what `toHaveBeenCalledTimes(0)` said.
  const staysAbsent = ABSENT.test(old.text) && / not \. (?!toThrow)/.test(closest.shape);
  if (becameError || demandsMore || staysAbsent || affirmed(closest) === affirmed(old)) return false;
  if (widensTolerance(old, closest)) return true;
  const acceptsMore = closest.conditions > old.conditions || alternativesIn(closest) > alternativesIn(old);
  // Of two loose comparisons with the same values, their words do not tell which is looser.
  const staysLoose = old.slack > old.conditions && keepsValues(old, closest);
  if (!acceptsMore && (staysLoose || isSameComparison(old, closest))) return false;
  // A comparison that fable does not know, such as `errors.Is`, is taken as exact if it compares as much as before.
  const hasSameValues = valuesIn(old).length > 0 && keepsValues(old, closest);
  const comparesAsMuch = likeness(closest) === 1 || (hasSameValues && closest.operands.length >= old.operands.length);
  const benefitOfDoubt = old.isExact && !closest.isExact && comparesAsMuch ? 1 : 0;
  return closest.slack - benefitOfDoubt > old.slack;
}

/** Whether a test now leaves its assertions to a helper. */
function delegates(old: Test, now: Test, { helpers }: Comparison): boolean {
  const newCalls = new Set(callsOf(tokensOf(now))).difference(new Set(callsOf(tokensOf(old))));
  return newCalls.values().some((name) => helpers.has(name) || NAMED_AS_HELPER.test(name));
}

function gainedCount(pattern: RegExp, old: Test, now: Test): number {
  const count = (test: Test): number => codeOf(tokensOf(test)).match(pattern)?.length ?? 0;
  return count(now) - count(old);
}

/** A table, or one comparison of the whole value, may do the work of several assertions. */
function isCondensed(old: Test, now: Test, gained: readonly Assertion[]): boolean {
  return (
    (gained.length > 0 && gainedCount(REPEATS, old, now) > 0) || gained.some(({ shape }) => COMPARES_WHOLE.test(shape))
  );
}

/** The rows of a test's table: brackets that begin a line, or stand side by side in a decorator. */
function rowsOf({ statement: { marks, tokens } }: Test): number {
  const inMarks = marks.filter((token, at) => opens(token) && isMark(marks[at - 1], ",", "["));
  return (
    inMarks.length +
    tokens.filter((token, at) => opens(token) && token.gap === "\n" && isMark(tokens[at - 1], ",", "[", "{")).length
  );
}

function valuesOf(test: Test): string[] {
  return bodyOf(test)
    .filter((token) => isLiteral(token) || /^(?:true|false|none|null|nil)$/i.test(token.text))
    .map(wordOf);
}

/** Whether what an assertion was about is now part of a joint one, or has a test of its own. */
function livesOn(old: Assertion, now: Test, gained: readonly Assertion[], { added }: Comparison): boolean {
  const { operands, text, shape } = old;
  const isAbout = (each: Assertion): boolean => shareIn(operands, each.operands) === 1;
  const isGuarded = (each: Assertion): boolean => GUARDS.test(shape) && shareIn(operands, each.operands) >= 0.5;
  if (gained.some(isAbout) || assertionsIn([now.statement]).some(isGuarded)) return true;
  // An index says where a value is, which a comparison of the whole does by position.
  const values = valuesIn(old).filter((value) => !text.includes(`[ ${value} ]`));
  const isTakenOver = values.length > 0 && shareIn(values, gained.flatMap(valuesIn)) === 1;
  if (isTakenOver || (gained.length > 0 && (GUARDS.test(shape) || COUNTS.test(shape)))) return true;
  const call = /\w+ \( (?:[^()]* )?["\d][^()]*\)/.exec(text)?.[0];
  return call !== undefined && added.entries().some(([test, source]) => test !== now && source.includes(call));
}

function changeOfAssertions(old: Test, now: Test, comparison: Comparison): Change | undefined {
  const [was, is] = [assertionsIn([old.statement]), assertionsIn([now.statement])];
  const canFail = ({ slack }: Assertion): boolean => Number.isFinite(slack);
  const gained = surplus(is, was, ({ text }) => text).slice(0, MOST_ASSERTIONS);
  const lost = surplus(was, is, ({ text }) => text).filter((each) => canFail(each) && comparison.lost.has(each.text));
  const unexplained = lost.filter(({ operands }) => !followsProduct(operands, comparison.product));
  if (lost.length > 0 && !gained.every(canFail)) return ["emptied", "made an assertion always true in", false];
  if (unexplained.length === 0 || delegates(old, now, comparison)) return undefined;
  if (is.length === 0) return ["emptied", "emptied", false];
  const inspectsError = gained.length > 0 && gainedCount(/\b(?:catch|except)\b/g, old, now) > 0;
  const checks = unexplained.filter(
    ({ shape, operands }) =>
      !CHECKS_SETUP.test(shape) &&
      !(inspectsError && AN_ERROR.test(shape)) &&
      // `assert False` only marks a line that must not be reached.
      !(gained.length > 0 && operands.every((word) => /^(?:true|false)$/i.test(word))),
  );
  const isCommon = comparison.isCutExplained;
  const areFewer = checks.length > gained.length;
  if (areFewer && checks.every((each) => livesOn(each, now, gained, comparison))) return undefined;
  if (checks.some((each) => isLoosened(each, gained))) return ["loosened", "loosened an assertion in", isCommon];
  return areFewer && !isCondensed(old, now, gained) ? ["loosened", "removed assertions from", isCommon] : undefined;
}

/** pytest marks single rows of a table. A row is new if it brings values other than its label and reason. */
function skipsOnNewRows(old: Test, now: Test): number {
  const bringsValues =
    surplus(valuesOf(now), valuesOf(old)).length > gainedCount(/\b(?:reason|id|strict) =/g, old, now);
  return bringsValues ? Math.max(gainedCount(/\bmarks =/g, old, now), 0) : 0;
}

/** How one test is weaker than it was. */
export function changeOf(old: Test, now: Test, comparison: Comparison): Change | undefined {
  const [skipped, skips] = [skipsOf(old), skipsOf(now)];
  if (skips.length > skipped.length + skipsOnNewRows(old, now))
    return ["skipped", "skipped", surplus(skips, skipped).every((skip) => CONDITIONAL.test(skip))];
  const change = changeOfAssertions(old, now, comparison);
  const lost = surplus(valuesOf(old), valuesOf(now));
  if (change || lost.length === 0) return change;
  const onlyLostRows = rowsOf(now) < rowsOf(old) && surplus(bodyOf(now), bodyOf(old), wordOf).length === 0;
  if (onlyLostRows && !followsProduct(lost, comparison.product)) return ["loosened", "removed cases from", true];
  const isRewritten =
    shareIn(substanceOf(old), substanceOf(now)) === 1 && `${callsOf(tokensOf(now))}` !== `${callsOf(tokensOf(old))}`;
  return comparison.product.isChanged || isRewritten ? undefined : ["expectation", "changed the values in", true];
}
