import type { SyntaxNode, TestExpression, Word as WordNode } from "unbash";
import { linkStatOf, statOf } from "../../system/files.ts";
import { changesUpTo } from "../changes.ts";
import { type Command, type Condition, texts, type Word } from "../command.ts";
import { type Answer, allOf, anyOf, expressionTest, opposite } from "../expression.ts";
import { asksForChanges } from "../git-call.ts";
import { resolvePath } from "../paths.ts";
import { escapeWildcards, fitsWildcard } from "../wildcard.ts";
import { expandUnsplit, expandWord } from "./expand.ts";
import type { Context } from "./shell.ts";

/** For the test that has just been read. */
export function conditionOf(test: SyntaxNode | undefined, context: Context): Condition {
  const { commands, condition: outer } = context;
  if (answerWithChanges(test, context)) return { holdsWithChanges: true, outer };
  const operator =
    test?.type === "TestCommand" && test.expression.type === "TestUnary"
      ? test.expression.operator
      : test?.type === "Command" && /^(\[|test)$/.test(test.name?.value ?? "") && test.args[0]?.text;
  const [path, ...others] = texts(commands.at(-1)?.args ?? []).filter((word) => word !== operator && word !== "]");
  return /^-[defs]$/.test(operator || "") && others.length === 0 ? { presenceOf: path, outer } : { outer };
}

/** How the test that has just been read comes out when there is uncommitted work, if that is what it asks. */
export function answerWithChanges(test: SyntaxNode | undefined, context: Context): Answer {
  if (test?.type === "AndOr") {
    const answer = answerWithChanges(test.commands.at(-1), context);
    return answer === (test.operators.at(-1) === "||") ? answer : undefined;
  }
  if (test?.type === "Pipeline") {
    const answer = answerWithChanges(test.commands.at(-1), context);
    return test.prefixes.some(({ type }) => type === "Negation") ? opposite(answer) : answer;
  }
  const last = context.commands.at(-1);
  if (!test || !last) return undefined;
  const words = texts(last.args).filter((word) => word !== "]");
  if (asksForChanges(last)) return words.some((word) => /^--(quiet|exit-code)$/.test(word)) ? false : undefined;
  if (last.program === "grep" && words.at(-1) === ".") return asksForChanges(last.pipedFrom) || undefined;
  const isAboutOutput =
    /^(\[\[?|test)$/.test(last.program) && last.args.some(({ outputOf }) => asksForChanges(outputOf));
  const expression = test.type === "TestCommand" ? test.expression : undefined;
  const isSingle = expression?.type === "TestUnary" || expression?.type === "TestBinary";
  if (!isAboutOutput || (expression ? !isSingle : words.includes("-a"))) return undefined;
  const operators = isSingle ? [expression.operator] : words;
  return operators.filter((word) => /^(!|-z|==?)$/.test(word)).length % 2 === 0;
}

/** For `[ … ]` and `test` with one comparison, or one question about a file. */
export function answerToTest(command: Command, context: Context): Answer {
  const words = (command.program === "[" ? command.args.slice(0, -1) : command.args).map(knownText);
  const isNegated = words[0] === "!";
  const [first, second, third, ...rest] = isNegated ? words.slice(1) : words;
  if (words.includes(undefined) || first === undefined || second === undefined || rest.length > 0) return undefined;
  const answer = third === undefined ? askAbout(second, first, context) : compared(second, first === third);
  return isNegated ? opposite(answer) : answer;
}

/** For `[[ … ]]`. */
export function answerToExpression(node: TestExpression, context: Context): Answer {
  switch (node.type) {
    case "TestGroup":
      return answerToExpression(node.expression, context);
    case "TestNot": {
      const answer = answerToExpression(node.operand, context);
      return node.negations.length % 2 === 1 ? opposite(answer) : answer;
    }
    case "TestLogical": {
      const answers = node.operands.map((operand) => answerToExpression(operand, context));
      return node.operator === "||" ? anyOf(answers) : allOf(answers);
    }
    case "TestUnary": {
      const text = knownText(expandUnsplit(node.operand, context));
      return text === undefined ? undefined : askAbout(text, node.operator, context);
    }
    case "TestBinary":
      return node.operator === "=~"
        ? fitsExpression(node.left, node.right, context)
        : compared(node.operator, fitsPattern(node.left, node.right, context));
  }
}

function fitsExpression(subject: WordNode, expression: WordNode, context: Context): Answer {
  const text = knownText(expandUnsplit(subject, context));
  const hasQuotesOrVariables = /["']|\$[\w{(]/.test(expression.text);
  if (text === undefined || hasQuotesOrVariables) return undefined;
  return expressionTest(expression.text, context.shell.options.has("nocasematch"))(text);
}

export function fitsPattern(subject: WordNode, pattern: WordNode, context: Context): Answer {
  const text = knownText(expandUnsplit(subject, context));
  const [word, ...others] = expandWord(pattern, context);
  if (text === undefined || !word || word.unresolved || word.assumedEmpty || others.length > 0) return undefined;
  const ignoreCase = context.shell.options.has("nocasematch");
  if (!word.glob) return fitsWildcard(escapeWildcards(word.text), text, ignoreCase);
  return /\(|\[:/.test(word.text) ? undefined : fitsWildcard(word.text, text, ignoreCase);
}

function knownText({ text, glob, unresolved, assumedEmpty }: Word): string | undefined {
  return glob || unresolved || assumedEmpty ? undefined : text;
}

function compared(operator: string, isSame: Answer): Answer {
  if (operator === "!=") return opposite(isSame);
  return operator === "=" || operator === "==" ? isSame : undefined;
}

function askAbout(text: string, operator: string, { shell, place, commands, trial }: Context): Answer {
  if (operator === "-z" || operator === "-n") return (text === "") === (operator === "-z");
  const path = place === "local" ? resolvePath(shell.cwd, text) : undefined;
  // Whatever ran before, a loop's own item is still a file or a folder, or else is gone and cannot be lost.
  const isSettled = text === trial?.item && operator !== "-s";
  if (path === undefined || changesUpTo(commands.at(-1), () => isSettled)(path)) return undefined;
  const stats = /^-[Lh]$/.test(operator) ? linkStatOf(path) : statOf(path);
  // What is missing now may be made by any program that runs first.
  if (!stats) return undefined;
  const isLink = stats.isSymbolicLink();
  const answers: Record<string, Answer> = {
    "-e": true,
    "-f": stats.isFile(),
    "-d": stats.isDirectory(),
    "-s": stats.size > 0,
    "-L": isLink,
    "-h": isLink,
  };
  return operator.startsWith("-") ? answers[operator] : undefined;
}
