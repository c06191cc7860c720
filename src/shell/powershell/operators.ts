import { literal, unknownWord } from "../command.ts";
import type { Scope } from "./scope.ts";
import { asArray, collect, concatenate, derivedFrom, type Item, type Value } from "./values.ts";

/** Follows the operators that build paths and command lines. Any other gives an unknown value. */
export function applyOperator(operator: string, left: Value, right: Value, scope: Scope): Value {
  const { effort } = scope;
  const [first] = left;
  const both = (): Value => collect([left, right], effort, (items) => items);
  switch (operator) {
    case "+":
      if (left.length === 1 && !left.isArray) return [concatenate([...left, scope.toWord(right)], "", effort)];
      return left.isArray ? asArray(both()) : both();
    case "-join":
      return [concatenate(left, scope.toWord(right).text, effort)];
    case "-f":
      return [format(scope.toWord(left), right, scope)];
    case "??":
      return first?.text ? left : right;
    case "prefix -":
      return [concatenate([literal("-"), ...right], "", effort)];
    default:
      return derivedFrom([...left, ...right]);
  }
}

function format(pattern: Item, values: Value, scope: Scope): Item {
  // Splitting on a group leaves the placeholders' numbers at the odd positions.
  const pieces = pattern.text
    .split(/\{(\d+)\}/)
    .map((text, index) => (index % 2 === 0 ? { ...pattern, text } : (values[Number(text)] ?? unknownWord())));
  return concatenate(pieces, "", scope.effort);
}
