import { texts, type Word } from "../shell/command.ts";
import { type Answer, expressionTest, opposite } from "../shell/expression.ts";
import { readOptions } from "../shell/options.ts";

/** Whether `grep` or `egrep` with these arguments selects a line. Undefined if that cannot be worked out. */
export function grepTest(program: string, args: readonly Word[]): ((line: string) => Answer) | undefined {
  const options = readOptions(args, { valued: "-e" });
  if (options.has("-r", "-R", "-o", "-f")) return undefined;
  const given = texts(options.has("-e") ? options.values("-e") : options.operands.slice(0, 1));
  const isExtended = program === "egrep" || options.has("-E", "-P");
  const expressions = given.map((pattern) => {
    if (options.has("-F")) return RegExp.escape(pattern);
    // A leading star has nothing to repeat, and stands for itself.
    return (isExtended ? pattern : fromBasic(pattern)).replace(/(^|\||\^)\*/g, "$1\\*");
  });
  const whole = options.has("-x") ? `^(?:${expressions.join("|")})$` : expressions.join("|");
  const fits = expressionTest(whole, options.has("-i", "--ignore-case"));
  return options.has("-v", "--invert-match") ? (line) => opposite(fits(line)) : fits;
}

/** In a basic regular expression these signs are special only after a backslash. */
export function fromBasic(pattern: string): string {
  return pattern.replace(/\\?[|()+?{}]/g, (sign) => sign[1] ?? `\\${sign}`);
}
