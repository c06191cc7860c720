import { literal, unknownWord, type Word } from "../command.ts";
import { escapeWildcards } from "../wildcard.ts";
import { cmdletFor } from "./aliases.ts";
import { evaluate } from "./evaluate.ts";
import type { Scope } from "./scope.ts";
import type { Call, Node, Operation } from "./syntax.ts";
import { concatenate } from "./values.ts";

const KEEPS_TEXT = /^(?:trim|tostring|tolower|toupper)(?:invariant)?$/;

/**
 * Restates a test of the variable `item`, such as `$_.Name -like "*.log" -and $_.Length -gt 9`, in Where-Object's
 * simple form: `name -like *.log -and …`. Any part that does not fit that form becomes an unknown word.
 */
export function comparisonWords(test: Node, item: string, scope: Scope): Word[] {
  const inner = onlyStatement(test);
  if (inner) return bracketed(comparisonWords(inner, item, scope));
  if (test.kind === "operation") return logicWords(test, item, scope);
  if (test.kind === "member" && test.args?.[0] && /^(?:startswith|endswith|contains)$/.test(test.name)) {
    const [before, after] = [test.name === "startswith" ? "" : "*", test.name === "endswith" ? "" : "*"];
    const pattern = before + escapeWildcards(scope.toWord(plainValue(test.args[0], scope)).text) + after;
    const mindsCase = test.args.length === 1 && !(test.target.kind === "member" && test.target.args);
    return [propertyOf(test.target, item), literal(mindsCase ? "-clike" : "-like"), literal(pattern)];
  }
  return [propertyOf(test, item)];
}

export function negated(words: readonly Word[]): Word[] {
  return [literal("-not"), ...bracketed(words)];
}

function bracketed(words: readonly Word[]): Word[] {
  return [literal("("), ...words, literal(")")];
}

function onlyStatement(node: Node): Node | undefined {
  if (node.kind === "leave") return node.value;
  return (node.kind === "group" || node.kind === "block") && node.body.length === 1 ? node.body[0] : undefined;
}

/** An operation lists its operators without precedence, so it is cut at each `-and` and `-or`. */
function logicWords({ first, rest }: Operation, item: string, scope: Scope): Word[] {
  if (rest.some(([operator]) => operator === "-xor")) return [unknownWord()];
  const cuts = rest.flatMap(([operator], index) => (/^-(?:and|or)$/.test(operator) ? [index] : []));
  return [-1, ...cuts].flatMap((cut, index) => {
    const [joiner, left = first] = rest[cut] ?? [];
    const words = operandWords(left, rest.slice(cut + 1, cuts[index]), item, scope);
    return joiner ? [literal(joiner), ...words] : words;
  });
}

function operandWords(left: Node, [operation, ...more]: Operation["rest"], item: string, scope: Scope): Word[] {
  if (!operation) return comparisonWords(left, item, scope);
  if (more.length > 0) return [unknownWord()];
  const [operator, right] = operation;
  if (/^prefix (?:!|-not)$/i.test(operator)) return negated(comparisonWords(right, item, scope));
  if (/^-(?:eq|ne)$/.test(operator) && right.kind === "variable" && /^(?:true|false)$/i.test(right.name)) {
    const words = comparisonWords(left, item, scope);
    return (operator === "-eq") === /true/i.test(right.name) ? words : negated(words);
  }
  // `$list -contains $_.Name` is `$_.Name -in $list`.
  const [subject, value] = operator.endsWith("contains") ? [right, left] : [left, right];
  return [propertyOf(subject, item), literal(operator.replace("contains", "in")), ...plainValue(value, scope)];
}

/** `_` stands for the item itself. What a folder holds goes by the method that lists it, with or without `.Count`. */
function propertyOf(node: Node, item: string): Word {
  const inner = onlyStatement(node);
  if (inner) return propertyOf(inner, item);
  if (node.kind === "variable" && node.name.toLowerCase().replace("psitem", "_") === item) return literal("_");
  if (node.kind === "pipeline" && node.stages[0] && node.stages.slice(1).every(keepsCount))
    return propertyOf(node.stages[0], item);
  if (node.kind === "call" && listsFolder(node, item)) return literal("getfilesysteminfos");
  if (node.kind !== "member" || node.args?.length) return unknownWord();
  const owner = propertyOf(node.target, item);
  if (KEEPS_TEXT.test(node.name) || (owner.text.startsWith("get") && /^(?:count|length)$/.test(node.name)))
    return owner;
  if (/^(?:directory|parent)$/.test(owner.text)) return literal(`parent.${node.name}`);
  return owner.text === "_" ? literal(node.name) : unknownWord();
}

function cmdletOf(node: Node): string {
  const name = node.kind === "call" && node.name.kind === "text" ? node.name.text.toLowerCase() : "";
  return cmdletFor(name) ?? name;
}

function keepsCount(stage: Node): boolean {
  return /^(?:measure|select)(?:-object)?$/.test(cmdletOf(stage));
}

/** `Get-ChildItem $_.FullName`, with nothing that would leave a file out. */
function listsFolder(call: Call, item: string): boolean {
  return (
    cmdletOf(call) === "get-childitem" &&
    call.args.some(({ value }) => value && /^(?:_|fullname|pspath)$/.test(propertyOf(value, item).text)) &&
    call.args.every(({ name = "" }) => !/^(?:filt|inc|exc|dir)/i.test(name))
  );
}

/** Evaluates only what changes nothing, since the test itself is also run. */
function plainValue(node: Node, scope: Scope): readonly Word[] {
  if (node.kind === "list") return node.items.flatMap((item) => plainValue(item, scope));
  if (node.kind === "group") return node.body.flatMap((item) => plainValue(item, scope));
  if (node.kind === "template")
    return [concatenate(plainValue({ kind: "list", items: node.parts }, scope), "", scope.effort)];
  const isDate = node.kind === "member" && /^add(?:minutes|hours|days|months)$/.test(node.name);
  if (node.kind !== "text" && node.kind !== "variable" && !isDate) return [unknownWord()];
  return evaluate(node, scope).map((value) => (value.assumedEmpty ? unknownWord() : value));
}
