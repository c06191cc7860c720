import type { ParameterExpansionPart, ParameterOperation, Word as WordNode } from "unbash";
import { literal, UNKNOWN, unknownWord, type Word } from "../command.ts";
import { fitsWildcard } from "../wildcard.ts";
import { type Context, lookUp } from "./shell.ts";

type Expand = (node: WordNode) => Word;

/** Trimming tries every cut of a value, which is only worth it for something the length of a path. */
const LONGEST_TRIMMED = 512;

/** The value of `$name`. One that nothing sets is empty, unless `set -u` would stop the shell first. */
export function variableValue(name: string, context: Context, everyElement: boolean = false): readonly Word[] {
  const elements = lookUp(name, context);
  if (elements && (everyElement || name === "@" || name === "*")) return elements;
  if (elements?.[0]) return [elements[0]];
  return [context.shell.options.has("nounset") ? unknownWord() : { text: "", assumedEmpty: [name] }];
}

/** The value of `${…}`. */
export function parameterValue(part: ParameterExpansionPart, context: Context, expand: Expand): readonly Word[] {
  const { parameter, operation, prefix } = part;
  if (prefix) return [unknownWord()];
  const index = part.index && expand(part.index).text;
  let values = variableValue(parameter, context, index !== undefined);
  if (index !== undefined && index !== "@" && index !== "*") {
    values = [(/^-?\d+$/.test(index) && values.at(Number(index))) || unknownWord()];
  }
  if (!operation) return values;
  if (operation.type !== "Default") return values.map((value) => edited(value, operation, expand));

  const isSet = operation.operator.startsWith(":")
    ? values.some((value) => value.text !== "")
    : Boolean(lookUp(parameter, context)?.length);
  const sign = operation.operator.at(-1);
  if (sign === "+") return [isSet ? expand(operation.operand) : literal("")];
  if (sign === "?") {
    // The shell stops here if the value is empty, so from here on it is not.
    const checked = isSet ? values.map((value) => ({ ...value, mayBeEmpty: false })) : [unknownWord()];
    if (index === undefined) context.shell.variables.set(parameter, checked);
    return checked;
  }
  if (isSet && lookUp(parameter, context)) return values;
  const fallback = expand(operation.operand);
  if (sign === "=") context.shell.variables.set(parameter, [fallback]);
  return [fallback];
}

function edited(value: Word, operation: ParameterOperation, expand: Expand): Word {
  if (value.text === "") return value;
  if (value.text.includes(UNKNOWN) || value.text.length > LONGEST_TRIMMED) return unknownWord();
  if (operation.type === "Remove") {
    const pattern = expand(operation.operand).text;
    // The pattern `*.zip` without its ending matches far more than its files without theirs.
    if (value.glob && pattern !== "/") return unknownWord();
    return pattern.length > LONGEST_TRIMMED
      ? value
      : { ...value, text: trimmed(value.text, operation.operator, pattern) };
  }
  if (operation.type === "Replace" && (operation.operator === "/" || operation.operator === "//")) {
    const pattern = expand(operation.pattern).text;
    const replacement = expand(operation.replacement).text;
    if (/^$|[*?[]/.test(pattern) || replacement.length > LONGEST_TRIMMED) return unknownWord();
    const replace = operation.operator === "/" ? "replace" : "replaceAll";
    return { ...value, text: value.text[replace](pattern, () => replacement) };
  }
  return unknownWord();
}

function trimmed(text: string, operator: "#" | "##" | "%" | "%%", pattern: string): string {
  const fromStart = operator.startsWith("#");
  for (let tried = 0; tried <= text.length; tried++) {
    const length = operator.length === 1 ? tried : text.length - tried;
    const cut = fromStart ? length : text.length - length;
    const [head, tail] = [text.slice(0, cut), text.slice(cut)];
    if (fitsWildcard(pattern, fromStart ? head : tail)) return fromStart ? tail : head;
  }
  return text;
}
