import { UNKNOWN } from "../command.ts";
import { type Call, isSign, splitAtCommas, type Token } from "./calls.ts";

const DEEPEST = 6;
const MOST_VALUES = 50;

const HOME = /(^|\.)(home\(\)|homedir\(\)|Dir\.home)$|env\w*\W+(get\W+)?(HOME|USERPROFILE)\W*$/i;
const WORKING_FOLDER = /(^|\.)((get)?cwd\(\)|__dirname|Dir\.pwd)$/;
const PATH_FUNCTION = /^(join|resolve|Path|str|expanduser|expand_path|abspath|realpath|normpath|glob|globSync)$/;

/**
 * The texts that an expression can come to: one for a string or a path built from strings, several for a list.
 * `~` stands for the home folder, and `UNKNOWN` for what cannot be worked out.
 */
export function valuesOf(expression: readonly Token[], variables: Call["variables"], depth: number = 0): string[] {
  const [first] = expression;
  if (!first || depth > DEEPEST) return [UNKNOWN];
  const evaluate = (inner: readonly Token[]): string[] => valuesOf(inner, variables, depth + 1);
  const isKeywordArgument = first.kind === "name" && isSign(expression[1], "=");
  if (isKeywordArgument) return evaluate(expression.slice(2));
  const operator = lastOperator(expression);
  if (operator > 0) {
    const glue = isSign(expression[operator], "/") ? "/" : "";
    return combined([evaluate(expression.slice(0, operator)), evaluate(expression.slice(operator + 1))], glue);
  }
  if (first.kind === "string" && expression.length === 1) {
    const fill = (_field: string, name: string): string => evaluate([{ kind: "name", text: name }])[0] ?? UNKNOWN;
    return [first.isTemplate ? first.text.replace(/\$?\{([^{}]*)\}/g, fill).slice(0, 10_000) : first.text];
  }
  if (isSign(first, "[(")) return splitAtCommas(expression.slice(1)).flatMap(evaluate).slice(0, MOST_VALUES);

  const spelled = expression.map((token) => token.text).join("");
  if (HOME.test(spelled)) return ["~"];
  if (WORKING_FOLDER.test(spelled)) return ["."];
  const assigned = variables.get(spelled);
  if (assigned) return evaluate(assigned);
  const [, step, pattern = "*"] = /\.(parent|iterdir|r?glob)(?:\(([^()]+)?\))?$/.exec(spelled) ?? [];
  if (step && !spelled.startsWith("glob.")) {
    const folder = expression.slice(0, expression.findLastIndex((token) => token.text === step) - 1);
    return combined([evaluate(folder), [step === "parent" ? ".." : step === "rglob" ? `**/${pattern}` : pattern]], "/");
  }
  const name = expression.findIndex((token, at) => PATH_FUNCTION.test(token.text) && isSign(expression[at + 1], "("));
  const isFiltered = expression.slice(name + 1).some((token) => /^(r?glob|iterdir|parent|with_\w+)$/.test(token.text));
  const parts = name < 0 || isFiltered ? [] : splitAtCommas(expression.slice(name + 2));
  return parts.length > 0 ? combined(parts.map(evaluate), "/") : [UNKNOWN];
}

/** Where the last `+` or `/` outside brackets is. */
function lastOperator(expression: readonly Token[]): number {
  let nesting = 0;
  return expression.findLastIndex((token) => {
    if (isSign(token, ")]}")) nesting++;
    if (isSign(token, "([{")) nesting--;
    return nesting === 0 && isSign(token, "+/");
  });
}

function combined(parts: readonly string[][], glue: string): string[] {
  return parts.reduce((heads, tails) =>
    heads.flatMap((head) => tails.map((tail) => `${head}${glue}${tail}`.slice(0, 10_000))).slice(0, MOST_VALUES),
  );
}
