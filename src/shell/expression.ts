import { UNKNOWN } from "./command.ts";

/** POSIX classes, word edges and the anchors of other dialects, which JavaScript would take for plain characters. */
const FOREIGN = /\[:\w+:\]|\\[<>AzZp]/;
const MOST_STEPS = 1e8;
const TIME_BUDGET_MS = 250;

/** Whether texts fit a command's own regular expression. One that is foreign or slow to match gives no answer. */
export function expressionTest(expression: string, ignoreCase: boolean = false): (text: string) => Answer {
  const compiled =
    FOREIGN.test(expression) || expression.includes(UNKNOWN) ? undefined : compile(expression, ignoreCase);
  // A match cannot be interrupted. It may start anywhere in the text, and each `.*` may end anywhere.
  const freeEnds = Math.max(2, expression.split(/\.[*+]/).length);
  let spentMs = 0;
  return (text) => {
    if (!compiled || spentMs > TIME_BUDGET_MS || text.length ** freeEnds / factorial(freeEnds) > MOST_STEPS)
      return undefined;
    const start = performance.now();
    const fits = compiled.test(text);
    spentMs += performance.now() - start;
    // The engine reports no match when it gives up.
    return fits || (spentMs > TIME_BUDGET_MS ? undefined : false);
  };
}

function factorial(count: number): number {
  return count > 1 ? count * factorial(count - 1) : 1;
}

function compile(expression: string, ignoreCase: boolean): RegExp | undefined {
  try {
    return new RegExp(expression, ignoreCase ? "is" : "s");
  } catch {
    return undefined;
  }
}
/** Whether a test holds. Undefined if that is only known at run time. */
export type Answer = boolean | undefined;

export function opposite(answer: Answer): Answer {
  return answer === undefined ? undefined : !answer;
}
