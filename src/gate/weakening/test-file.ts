import { languageOf, tokensOf } from "../../source/languages.ts";
import { type Statement, statementsOf } from "../../source/statements.ts";
import { bracketEnds, isMark, partsOfString, type Token } from "../../source/token.ts";
import { bypassesNothing, codeOf } from "./assertions.ts";

export interface Test {
  readonly path: string;
  readonly name: string;
  readonly statement: Statement;
  /** The marks on it, on a group around it or on its file that keep it from running or failing. */
  readonly skips: readonly string[];
}

export interface TestFile {
  readonly tests: readonly Test[];
  /** What is neither a test nor a group of them: helpers, fixtures, tables, and in Rust the program. */
  readonly others: readonly Statement[];
}

const TEST_CALL =
  /^(?:(?:Deno|t) \. )?(?:[xf]?it|x?test|specify|scenario|test_that|testWidgets|TEST_CASE)\b(?! \. (?:describe|step|use|before|after|extend))/;
const GROUP =
  /^(?:\w+ \. )?(?:[xf]?describe|x?context|suite|group)\b|^(?:\w+ ){0,4}(?:class|struct|object|mod|module|namespace) /;
const TEST_MARK = /[@[] (?:\w+ (?:::|\.) )*(?:\w*Test|test|rstest|test_case|Fact|Theory|TestMethod|TestCase)\b/;
const DECLARED = /\b(?:fn|fun|func|function|def|void|Task) (?:\( [^()]* \) )?(` [^`]* `|\w+)/;

/** On a test or a group, or at the top of a file. */
const SKIP_MARK =
  /\b(?:skip\w*|Skip|xfail|expectedFailure|importorskip|todo|fixme|failing|fails|runIf|ignore|Ignore|Disabled\w*|Enabled\w+|disabled|should_panic|(?<=Test )private|x(?:it|test|describe|context)|enabled = false|expected =|__test__ = False|cfg \( (?!test \)))/g;
const SKIP_CALL =
  /(?:^|[:{)] )(?:(?:[tb]|tb|this|self|pytest|ctx|context|test|Assum\w+) \. )?(?:[sS]kip(?:f|Now|Test|_if\w*|_on\w*)?|xfail|importorskip|fixme|assume(?:True|False|That)) (?:\(|"")|\. T \( \) \. Skip|\bSkipTest\b|\bXCTSkip|markTestSkipped|^\w+ \( "" , \{ (?:skip|todo) : (?:true|"")/;
const RETURNS = /^(?:if .*[:{)] )?return(?: ;| \}|$| Ok \( \( \) \))/;

/** `it.each([…])("name", …)`: the string that opens the last call. In a loop the title may be a variable. */
function titleOf(tokens: readonly Token[]): string | undefined {
  const ends = bracketEnds(tokens);
  let title = tokens[1]?.kind === "string" ? tokens[1] : undefined;
  for (let at = 0; at < tokens.length; at = (ends.get(at) ?? at) + 1)
    if (isMark(tokens[at], "(") && tokens[at + 1]?.kind === "string") title = tokens[at + 1];
  return title
    ? partsOfString(title.text).content
    : tokens.some(({ text }) => text === "=>")
      ? tokens[2]?.text
      : undefined;
}

function nameOf({ marks, head, tokens }: Statement, path: string): string | undefined {
  const line = codeOf(head.slice(0, 40));
  if (TEST_CALL.test(line)) return titleOf(tokens);
  const name = DECLARED.exec(line)?.[1];
  const byName = path.endsWith(".go") ? /^Test(?!Main$)/ : /\.(?:py|rb|php|swift)$/.test(path) ? /^test/ : undefined;
  return name && (byName?.test(name) || TEST_MARK.test(codeOf(marks))) ? name.replace(/^` | `$/g, "") : undefined;
}

function markedSkips({ marks, head }: Statement): string[] {
  const chain = /^\w+(?: \. \w+)*/.exec(codeOf(head.slice(0, 12)))?.[0] ?? "";
  return `${codeOf(marks)} ${chain}`.match(SKIP_MARK) ?? [];
}

function lineOf({ head }: Statement): string {
  return codeOf(head.slice(0, 200));
}

/** Calls that skip. Below the top of the body, they depend on something. */
function calledSkips(statement: Statement, depth = 0): string[] {
  const line = lineOf(statement);
  const own = SKIP_CALL.test(line) ? [depth > 1 || line.startsWith("if ") ? "skipIf" : "skip"] : [];
  return [...own, ...statement.children.flatMap((child) => calledSkips(child, depth + 1))];
}

/** A bare `return` at the top of the body, or as all that an `if` there does. */
function earlyReturns({ children }: Statement): string[] {
  const lines = children.map((child) => `${lineOf(child)} ${child.children.slice(0, 1).map(lineOf)}`.trim());
  return lines.filter((line, at) => RETURNS.test(line) && !bypassesNothing(children, at)).map(() => "return");
}

/** All the ways in which a test is kept from running or failing. One with `If` in its name has a condition. */
export function skipsOf({ skips, statement }: Test): string[] {
  return [...skips, ...calledSkips(statement), ...earlyReturns(statement)];
}

/** Python sets these beside the tests of a module or class. */
function sharedSkips(statements: readonly Statement[]): string[] {
  const settings = statements.filter(({ head }) => /^(?:pytest(?:mark)?|__test__)$/.test(head[0]?.text ?? ""));
  return settings.flatMap(({ tokens }) => codeOf(tokens).match(SKIP_MARK) ?? []);
}

function declaresTest({ head, children }: Statement): boolean {
  return head[0]?.text === "it" || head[0]?.text === "test" || children.some(declaresTest);
}

function isFocused({ head }: Statement): boolean {
  return /^(?:f(?:it|describe) \(|(?:it|test|describe|suite|context)(?: \. \w+)? \. only\b)/.test(
    codeOf(head.slice(0, 6)),
  );
}

function hasFocus(statement: Statement): boolean {
  return isFocused(statement) || statement.children.some(hasFocus);
}

/** The tests in a file of JavaScript, Python, Go, Rust, Java and languages that write them alike. */
export function readTestFile(path: string, text: string): TestFile {
  const tests: Test[] = [];
  const others: Statement[] = [];
  const visit = (statements: readonly Statement[], inherited: readonly string[]): void => {
    const shared = [...inherited, ...sharedSkips(statements)];
    for (const statement of statements) {
      const name = nameOf(statement, path);
      const skips = [...shared, ...markedSkips(statement)].filter((skip) => skip !== "only" || !isFocused(statement));
      if (name !== undefined) tests.push({ path, name, statement, skips });
      else if (GROUP.test(codeOf(statement.head.slice(0, 12)))) visit(statement.children, skips);
      else {
        others.push(statement);
        // A loop or a condition may declare tests too.
        if (statement.children.some(declaresTest))
          visit(statement.children, statement.head[0]?.text === "if" ? [...skips, "runIf"] : skips);
      }
    }
  };
  const statements = statementsOf(tokensOf(text, languageOf(path, text)));
  const isConstrained = /^\/\/(?:go:| \+)build |^#!\[cfg\((?!test\))/m.test(text);
  // `it.only` skips every other test of its file.
  visit(statements, [...(isConstrained ? ["buildIf"] : []), ...(statements.some(hasFocus) ? ["only"] : [])]);
  return { tests, others };
}
