import { linesPassing } from "../../programs/windows/where-object.ts";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { type Answer, expressionTest, opposite } from "../../shell/expression.ts";
import { readOptions } from "../../shell/options.ts";

/** What a stage of a pipeline makes of a listing; undefined if that cannot be worked out. */
export function filtered(lines: readonly string[], command: Command): string[] | undefined {
  const [script = ""] = texts(readOptions(command.args).operands);
  switch (command.program) {
    case "sort":
    case "uniq":
    case "cat":
    case "tee":
      return [...lines];
    case "tr":
      return lines.map(withoutBranchMark);
    case "sed":
      return throughSed(lines, script);
    case "cut":
      return throughCut(lines, command);
    case "awk":
      return throughAwk(lines, script);
    case "grep":
    case "egrep":
      return throughGrep(lines, command);
    default:
      return linesPassing(lines, command);
  }
}

function withoutBranchMark(line: string): string {
  return line.replace(/^[*+ ]+/, "");
}

function throughSed(lines: readonly string[], script: string): string[] | undefined {
  const dropped = /^\/([^/]+)\/d$/.exec(script)?.[1];
  if (dropped) {
    const isDropped = expressionTest(fromBasic(dropped));
    return lines.filter((line) => !isDropped(line));
  }
  if (/^s(.)[\^\\*+ [\]s]+\1\1g?$/.test(script)) return lines.map(withoutBranchMark);
  const prefix = /^s\/\^([\w ?.]+)\/\/$/.exec(script)?.[1];
  if (prefix === undefined) return undefined;
  const hasPrefix = expressionTest(`^${fromBasic(prefix)}`);
  return lines.map((line) => (hasPrefix(line) ? line.slice(prefix.length) : line));
}

function throughCut(lines: readonly string[], command: Command): string[] | undefined {
  const options = readOptions(command.args, { valued: "-c -d -f" });
  const [, from, open] = /^(\d+)(-?)$/.exec(options.values("-c", "-f")[0]?.text ?? "") ?? [];
  if (from === undefined) return undefined;
  const separator = options.has("-c") ? "" : (options.values("-d")[0]?.text ?? "\t");
  const end = open ? undefined : Number(from);
  return lines.map((line) =>
    line
      .split(separator)
      .slice(Number(from) - 1, end)
      .join(separator),
  );
}

/** Follows `/pattern/`, `!/pattern/` or `$1 == "text"`, before an optional `{ print $2 }`. */
function throughAwk(lines: readonly string[], script: string): string[] | undefined {
  const parts = /^(?:(!?)\/(.*)\/|\$1 ?== ?"([^"]*)")? ?(?:\{ ?print \$(\d|NF) ?\})?$/.exec(script);
  if (!parts) return undefined;
  const [, negated, pattern = "", firstField, printed = "0"] = parts;
  const fitsPattern = expressionTest(pattern);
  return lines.flatMap((line) => {
    const fields = [line, ...line.trim().split(/\s+/)];
    const fits = firstField === undefined ? fitsPattern(line) : fields[1] === firstField;
    return fits === Boolean(negated) ? [] : (fields.at(printed === "NF" ? -1 : Number(printed)) ?? []);
  });
}

function throughGrep(lines: readonly string[], { program, args }: Command): string[] | undefined {
  const selects = readOptions(args).has("-l") ? undefined : grepTest(program, args);
  return selects && lines.filter((line) => selects(line) !== false);
}

/** Whether `grep` or `egrep` with these arguments selects a line. Undefined if that cannot be worked out. */
function grepTest(program: string, args: readonly Word[]): ((line: string) => Answer) | undefined {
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
function fromBasic(pattern: string): string {
  return pattern.replace(/\\?[|()+?{}]/g, (sign) => sign[1] ?? `\\${sign}`);
}
