import type { Statement } from "../../source/statements.ts";
import { bracketEnds, closes, isMark, partsOfString, type Token } from "../../source/token.ts";

export interface Assertion {
  /** The same however it is laid out, but not when it has come under a condition or a `try`. */
  readonly text: string;
  /** Its text with every string and number blanked. */
  readonly shape: string;
  /** The names and values that it is about. */
  readonly operands: readonly string[];
  /** The names among them, without those that say how to compare. */
  readonly subject: readonly string[];
  /** How many known ways to accept several values it uses. Infinite when it cannot fail. */
  readonly slack: number;
  /** It uses one of the known ways to ask for one exact value. */
  readonly isExact: boolean;
  /** How many conditions it stands under. */
  readonly conditions: number;
  /** How far a number may be from that value. */
  readonly tolerance: number;
}

const ASSERTS =
  /^(?:assert\w*|Assert\w*|expect(?:_\w+)?|should\w*|refute\w*|raises|warns|XCTAssert\w*|(?:EXPECT|ASSERT)_\w+)$/;
/** The words of the plainest assertions, which say nothing of what is asserted. */
const VOCABULARY =
  /^(?:(?:XCT)?[aA]ssert(?:ions|_eq|Equals?|True|That)?|expect|require|toBe(?:Truthy|Defined)?|(?:to|is|deep)?(?:[sS]trict)?[eE]qual(?:To)?|isTrue|await|to|be|is|not|self|t)$/;
const EXACT =
  /\b(?:toBe|\w*CloseTo|InDelta|toHaveLength|hasSize|\w*[eE]quals?(?:To|Values|ByComparingTo)?|\w*_eq|eql?|Len|Diff|\w*Same|\w*Called\w*|\w*Snapshot|\w*(?:Null|None|Nil|Empty|Undefined|Zero)|is_none|is_empty|\w*(?:[tT]hrow|[rR]aises)\w*|containsExactly)\b| ===? |^assert not /;
const LOOSE =
  /\b(?:toBe(?:Defined|Truthy|Falsy|InstanceOf|TypeOf)|\w*(?:Greater|Less(?![a-z])|Not(?:Null|Nil|None|Empty|Equal|Zero)|DoesNotThrow|isPositive|Between|(?:One|Any)Of|[sS]tarts_?[wW]ith|[eE]nds_?[wW]ith|Has(?:Pre|Suf)fix)\w*|to(?:Contain|Match)|\w*[cC]ontain(?:s|ing)|includes|assert(?:(?:Not)?In|IsInstance|_ne)|isIn|is_(?:some|ok|err)|isinstance|instanceof|typeof|type(?= \()|any(?:thing)?|ANY|Exception|Throwable|or|(?<!\bfor [\w ,()]{1,80})in)\b|\bnot \.|\bis not\b|(?<=matches ! .{1,200})(?:\( _ \)|[{,] \.\. \})| (?:[<>]=?|!==?|\|\|) |(?:toThrow\w*|toHaveBeenCalled|assert_called) \( \)|(?<!assert\w* )! [\w .()]{1,80}is_?[eE]mpty/g;
const TOLERANCE =
  /(?:(?:abs|rel|delta)=|within\(|offset\(|^(?:assertEquals\(|\w+\.InDelta\(t,)(?:(?:[^,()]|\([^()]*\))*,){2})(\d[\d.]*(?:e-?\d+)?)\)/;
/** `abs(got - 7) < 0.001`, without its spaces. */
const IS_NEAR = /abs\(.*[<>]=?(?:(\d[\d.]*(?:e-?\d+)?)|[\w:.]*(?:eps|tol))/i;
const FAILS = /\b(?:throw|raise|fail|expect|assert\w*|reject|done|panic|unreachable|Fatalf?|Errorf)\b/;
const HIDES_FAILURE = /^(?:if \(? ?(?:false|False|0) |with (?:\w+ \. )?suppress\b)|\bcatch_unwind\b|\. catch \(/;
/** A Go test states the condition under which it fails. */
const NEGATION = new Map(Object.entries({ "==": "!=", "!=": "==", "&&": "||", "||": "&&", false: "true" }));

export function isLiteral({ kind, text }: Token): boolean {
  return kind === "string" || kind === "regex" || /^\d/.test(text);
}

export function wordOf({ kind, text }: Token): string {
  return kind === "string" ? `"${partsOfString(text).content}"` : text;
}

/** Without what a formatter may add. */
export function textOf(tokens: readonly Token[]): string {
  return tokens
    .filter((token, at) => token.text !== ";" && !(token.text === "," && closes(tokens[at + 1])))
    .map(wordOf)
    .join(" ");
}

/** Patterns are matched against this, so that no string can pass for code. */
export function codeOf(tokens: readonly Token[]): string {
  return tokens.map(({ kind, text }) => (kind === "string" || kind === "regex" ? '""' : text)).join(" ");
}

export function shapeOf(tokens: readonly Token[]): string {
  return tokens.map((token) => (isLiteral(token) ? "_" : token.text)).join(" ");
}

function operandsOf(tokens: readonly Token[]): string[] {
  return tokens
    .filter(
      (token, at) =>
        token.kind !== "mark" && !VOCABULARY.test(token.text) && !(token.text === "ok" && isMark(tokens[at - 1], ".")),
    )
    .map(wordOf);
}

/** `assert true`, or the same thing on both sides. */
function isTautology(tokens: readonly Token[]): boolean {
  const compared = tokens.slice(tokens.findLastIndex((token) => isMark(token, ";")) + 1);
  // Go may put a statement before a condition, but Rust's `[0; 8]` is a value. `f(1) > f(-1)` has two sides.
  if (closes(compared[1]) || compared.filter((token) => isMark(token, "-")).length % 2 === 1) return false;
  const operands = operandsOf(compared);
  const [left, right] = [operands.slice(0, operands.length / 2), operands.slice(operands.length / 2)];
  return operands.length === 1 ? /^(?:true|[1-9]\d*|".+")$/i.test(`${right}`) : `${left}` === `${right}`;
}

function toleranceOf(code: string): number {
  const digits = /(?:CloseTo\([^,]*,|places=)(-?\d+)\)$/.exec(code)?.[1];
  const distance = (TOLERANCE.exec(code) ?? IS_NEAR.exec(code))?.[1];
  return digits ? 10 ** -Number(digits) : Number(distance ?? 0);
}

interface Surroundings {
  readonly conditions: number;
  readonly isHidden: boolean;
}

function assertionOf(tokens: readonly Token[], { conditions, isHidden }: Surroundings): Assertion {
  // The brackets of a type's arguments have no space before them, as a comparison has.
  const code = ` ${codeOf(tokens.filter((token) => token.gap !== "" || !isMark(token, "<", ">")))} `;
  const isExact = EXACT.test(code.trim()) && !/\b(?:true|false)\b/i.test(code);
  const compact = codeOf(tokens.slice(0, 200)).replaceAll(" ", "");
  const slack = IS_NEAR.test(compact) ? 0 : (code.match(LOOSE)?.length ?? 0);
  const operands = operandsOf(tokens);
  return {
    text: `${isHidden ? "try " : ""}${"if ".repeat(conditions)}${textOf(tokens)}`,
    shape: shapeOf(tokens),
    operands,
    subject: operands.filter((word) => !/^(?:["\d]|(?:None|null|nil|_|matches)$)/.test(word) && !word.match(LOOSE)),
    isExact,
    conditions,
    tolerance: toleranceOf(compact),
    slack:
      isHidden ||
      isTautology(tokens) ||
      / (?:or True|\|\| true) |^ assert\w* (?:! )?\(? ?[tT]rue , "" \)? ?$/.test(code)
        ? Number.POSITIVE_INFINITY
        : slack,
  };
}

function beginsAssertion(tokens: readonly Token[], at: number): boolean {
  const [previous, token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (token?.kind !== "word" || !next || isMark(next, "=", ":", ",", ")", ":=")) return false;
  // Rust's `result.expect("…")` only unwraps.
  if (token.text === "expect") return !isMark(previous, ".") || /^\d/.test(tokens[at + 2]?.text ?? "");
  if (token.text === "t")
    return isMark(next, ".") && /^(?:is|not|true|false|deepEqual|equal|ok|throws)$/.test(tokens[at + 2]?.text ?? "");
  return token.text === "require" ? isMark(next, ".") : ASSERTS.test(token.text);
}

/** The assertions that begin on a statement's first line. */
function inHead({ tokens, head }: Statement): Token[][] {
  const found: Token[][] = [];
  let ends: Map<number, number> | undefined;
  for (let at = 0; at < head.length; at++) {
    if (!beginsAssertion(tokens, at)) continue;
    ends ??= bracketEnds(tokens);
    // `value.should.equal(1)` and `get("/").expect(200)` name their subject first.
    const start =
      found.length === 0 && /^\S* should|^\. expect$/.test(`${tokens[at - 1]?.text} ${tokens[at]?.text}`) ? 0 : at;
    const isOver = (token: Token | undefined): boolean =>
      !token ||
      closes(token) ||
      isMark(token, ";", ":") ||
      token.text === "as" ||
      (token.gap === "\n" && !isMark(token, "."));
    do at = (ends.get(at) ?? at) + 1;
    while (!isOver(tokens[at]));
    found.push(tokens.slice(start, at));
  }
  return found;
}

function fails(statement: Statement | undefined): boolean {
  return /(?:^|\{ )(?:[tb]b? \. (?:Error|Fatal|Fail)|panic !|(?:\w+ \. )?fail \()/.test(codeOf(statement?.head ?? []));
}

/** What must hold by `if got != want { t.Errorf(…) }`, or by `if got == want { return }` before such a call. */
function passingCondition(statement: Statement, next: Statement | undefined): Token[] | undefined {
  const { head, children } = statement;
  if (!head.slice(0, 3).some(({ text }) => text === "if")) return undefined;
  const brace = head.findLastIndex((token) => isMark(token, "{") && token.gap === " ");
  const condition = head.slice(1, brace < 0 ? undefined : brace);
  if (fails(statement) || children.some(fails))
    return condition.map((token) => ({ ...token, text: NEGATION.get(token.text) ?? token.text }));
  const leaves = statement.tokens.some(({ text }) => text === "return" || text === "continue");
  return leaves && next?.head[0]?.text !== "if" && fails(next) ? condition : undefined;
}

/** An `if` that gets a test past no assertion: it is one, or it only narrows a type by what has just been asserted. */
export function bypassesNothing(statements: readonly Statement[], at: number): boolean {
  const [previous, statement] = [statements[at - 1], statements[at]];
  if (statement?.head[0]?.text !== "if") return false;
  if (passingCondition(statement, statements[at + 1])) return true;
  const asserted = previous ? inHead(previous).flat().map(wordOf) : [];
  const tested = statement.head.filter(({ kind, text }) => kind !== "mark" && text !== "if" && text !== "return");
  const isCertain = !asserted.includes("||") && !asserted.includes("or");
  return isCertain && tested.length > 0 && tested.every((token) => asserted.includes(wordOf(token)));
}

/** The other branch of an `if` or a `try`. In Python it is the next statement. */
function otherBranch(statement: Statement, next: Statement | undefined, opener: RegExp): string | undefined {
  const code = codeOf([...statement.tokens, ...(next && opener.test(next.head[0]?.text ?? "") ? next.tokens : [])]);
  const at = code.search(opener);
  return at < 0 ? undefined : code.slice(at);
}

/** An `if` that lets the test pass when its condition does not hold. */
function mayBypass(statement: Statement, next: Statement | undefined): boolean {
  return statement.head[0]?.text === "if" && !FAILS.test(otherBranch(statement, next, /\belse\b/) ?? "");
}

/** A `try` whose handler neither fails nor asserts. */
function swallows(statement: Statement, next: Statement | undefined): boolean {
  if (statement.head[0]?.text !== "try") return HIDES_FAILURE.test(codeOf(statement.head));
  const handler = otherBranch(statement, next, /\b(?:catch|except|rescue)\b/);
  return handler !== undefined && !FAILS.test(handler);
}

export function assertionsIn(
  statements: readonly Statement[],
  outer: Surroundings = { conditions: 0, isHidden: false },
): Assertion[] {
  return statements.flatMap((statement, at) => {
    const condition = passingCondition(statement, statements[at + 1]);
    const isHidden = outer.isHidden || swallows(statement, statements[at + 1]);
    const isConditional = mayBypass(statement, statements[at + 1]) && !bypassesNothing(statements, at);
    const around = { isHidden, conditions: outer.conditions + (isConditional ? 1 : 0) };
    const own = (condition ? [condition] : inHead(statement)).map((tokens) => assertionOf(tokens, around));
    return [...own, ...assertionsIn(statement.children, around)];
  });
}
