import type { TestExpression, Word as WordNode } from "unbash";
import { linkStatOf, statOf } from "../../system/files.ts";
import type { Command, Word } from "../command.ts";
import { resolvePath } from "../paths.ts";
import { fitsExpression, fitsWildcard } from "../wildcard.ts";
import { expandUnsplit, expandWord } from "./expand.ts";
import type { Context } from "./shell.ts";

/** Whether a test holds. Undefined if that is only known at run time. */
export type Answer = boolean | undefined;

export function opposite(answer: Answer): Answer {
  return answer === undefined ? undefined : !answer;
}

export function anyOf(answers: readonly Answer[]): Answer {
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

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
      return node.operator === "||" ? anyOf(answers) : opposite(anyOf(answers.map(opposite)));
    }
    case "TestUnary": {
      const text = knownText(expandUnsplit(node.operand, context));
      return text === undefined ? text : askAbout(text, node.operator, { ...context, cwd: context.shell.cwd });
    }
    case "TestBinary": {
      if (node.operator !== "=~") return compared(node.operator, fitsPattern(node.left, node.right, context));
      const text = knownText(expandUnsplit(node.left, context));
      // Quotes, variables and POSIX classes mean something else to JavaScript.
      return text === undefined || /["']|\$[\w{(]|\[:/.test(node.right.text)
        ? undefined
        : fitsExpression(node.right.text, text, false);
    }
  }
}

export function fitsPattern(subject: WordNode, pattern: WordNode, context: Context): Answer {
  const text = knownText(expandUnsplit(subject, context));
  const [word, ...others] = expandWord(pattern, context);
  if (text === undefined || !word || word.unresolved || word.assumedEmpty || others.length > 0) return undefined;
  if (!word.glob) return word.text === text;
  return /\(|\[:/.test(word.text) ? undefined : fitsWildcard(word.text, text);
}

function knownText({ text, glob, unresolved, assumedEmpty }: Word): string | undefined {
  return glob || unresolved || assumedEmpty ? undefined : text;
}

function compared(operator: string, isSame: Answer): Answer {
  if (operator === "!=") return opposite(isSame);
  return operator === "=" || operator === "==" ? isSame : undefined;
}

function askAbout(text: string, operator: string, { cwd, place }: Pick<Command, "cwd" | "place">): Answer {
  if (operator === "-z" || operator === "-n") return (text === "") === (operator === "-z");
  const path = place === "local" ? resolvePath(cwd, text) : undefined;
  const stats = path === undefined ? undefined : (/^-[Lh]$/.test(operator) ? linkStatOf : statOf)(path);
  // What is missing now may be made by an earlier command.
  if (!stats) return undefined;
  const isLink = stats.isSymbolicLink();
  const answers = { e: true, f: stats.isFile(), d: stats.isDirectory(), s: stats.size > 0, L: isLink, h: isLink };
  return new Map(Object.entries(answers)).get(operator.slice(1));
}
