import type { TestExpression, Word as WordNode } from "unbash";
import { linkStatOf, statOf } from "../../system/files.ts";
import { type Answer, allOf, anyOf, opposite } from "../answer.ts";
import { changesUpTo } from "../changes.ts";
import type { Command, Word } from "../command.ts";
import { expressionTest } from "../expression.ts";
import { resolvePath } from "../paths.ts";
import { escapeWildcards, fitsWildcard } from "../wildcard.ts";
import { expandUnsplit, expandWord } from "./expand.ts";
import type { Context } from "./shell.ts";

/** For `[ … ]` and `test` with one comparison, or one question about a file. */
export function answerToTest(command: Command): Answer {
  const words = (command.program === "[" ? command.args.slice(0, -1) : command.args).map(knownText);
  const isNegated = words[0] === "!";
  const [first, second, third, ...rest] = isNegated ? words.slice(1) : words;
  if (words.includes(undefined) || first === undefined || second === undefined || rest.length > 0) return undefined;
  const answer = third === undefined ? askAbout(second, first, command) : compared(second, first === third);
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
      const site = { cwd: context.shell.cwd, place: context.place, previous: context.commands.at(-1) };
      return text === undefined ? undefined : askAbout(text, node.operator, site);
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

function askAbout(
  text: string,
  operator: string,
  { cwd, place, previous }: Pick<Command, "cwd" | "place" | "previous">,
): Answer {
  if (operator === "-z" || operator === "-n") return (text === "") === (operator === "-z");
  const path = place === "local" ? resolvePath(cwd, text) : undefined;
  if (path === undefined || changesUpTo(previous)(path)) return undefined;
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
