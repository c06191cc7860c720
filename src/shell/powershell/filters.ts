import { literal, unknownWord, type Word } from "../command.ts";
import { escapeWildcards } from "../wildcard.ts";
import { evaluate } from "./evaluate.ts";
import type { Scope } from "./scope.ts";
import type { Node } from "./syntax.ts";

/** Restates `$_.Name -like "*.log" -and $_.Length -gt 9` in Where-Object's simple form: `name -like *.log -and …`. */
export function comparisonWords(test: Node, scope: Scope): Word[] {
  const [only, ...others] = test.kind === "group" || test.kind === "block" ? test.body : [];
  if (only && others.length === 0) {
    const words = comparisonWords(only, scope);
    return test.kind === "group" && words.length > 1 ? [literal("("), ...words, literal(")")] : words;
  }
  if (test.kind === "leave") return comparisonWords(test.value, scope);
  if (test.kind === "variable" && /^(?:_|psitem)$/i.test(test.name)) return [literal("_")];
  if (test.kind === "member" && test.name === "trim") return comparisonWords(test.target, scope);
  if (test.kind === "member" && !test.args && test.target.kind === "variable") return [literal(test.name)];
  if (
    test.kind === "member" &&
    /^(?:startswith|endswith|contains)$/.test(test.name) &&
    test.args?.[0]?.kind === "text"
  ) {
    const [before, after] = [test.name === "startswith" ? "" : "*", test.name === "endswith" ? "" : "*"];
    const pattern = literal(before + escapeWildcards(test.args[0].text) + after);
    return [...comparisonWords(test.target, scope), literal("-clike"), pattern];
  }
  if (test.kind !== "operation") return [unknownWord()];
  const negated = /^prefix (?:!|-not)$/i.test(test.rest[0]?.[0] ?? "");
  if (negated) return [literal("-not"), ...comparisonWords(test.rest[0]?.[1] ?? test.first, scope)];
  const rest = test.rest.flatMap(([operator, operand]) => [
    literal(operator),
    ...(operator === "-and" || operator === "-or" ? comparisonWords(operand, scope) : plainValue(operand, scope)),
  ]);
  return [...comparisonWords(test.first, scope), ...rest];
}

/** Evaluates only what changes nothing, since the test itself is also run. */
function plainValue(node: Node, scope: Scope): readonly Word[] {
  if (node.kind === "list") return node.items.flatMap((item) => plainValue(item, scope));
  if (node.kind === "group") return node.body.flatMap((item) => plainValue(item, scope));
  const isDate = node.kind === "member" && /^add(?:minutes|hours|days|months)$/.test(node.name);
  return node.kind === "text" || node.kind === "variable" || isDate ? evaluate(node, scope) : [unknownWord()];
}
