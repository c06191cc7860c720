import { UNKNOWN, unknownWord, type Word } from "../command.ts";
import { evaluate, run } from "./evaluate.ts";
import { comparisonWords, negated } from "./filters.ts";
import type { Scope } from "./scope.ts";
import type { Branch, Node } from "./syntax.ts";
import type { Value } from "./values.ts";

/** The variables as one branch leaves them. */
interface Outcome {
  readonly variables: ReadonlyMap<string, Value>;
  readonly leaves?: boolean;
}

/** Any branch may be the one taken, so each is run, from the same variables. */
export function runBranches(branches: readonly Branch[], scope: Scope): Value {
  const outcomes: Outcome[] = [];
  const outputs: Value[] = [];
  const beforeNarrowing = new Map<string, Value>();
  const inBranch = scope.position.inBranch || branches.some(({ test }) => test);
  for (const [index, { test, body, leaves }] of branches.entries()) {
    if (test) runTest(test, scope);
    const split = test && splitListing(test, scope);
    if (split && !beforeNarrowing.has(split.name)) beforeNarrowing.set(split.name, scope.get(split.name));
    const variables = scope.apart(() => {
      if (split) scope.set(split.name, split.passing);
      const read = index === branches.length - 1 ? run : evaluate;
      outputs.push(scope.at({ inBranch }, () => scope.enclosing(() => read(body, scope))));
    });
    outcomes.push({ variables, leaves });
    if (split) scope.set(split.name, split.failing);
  }
  if (branches.every(({ test }) => test)) outcomes.unshift({ variables: scope.apart(() => {}) });
  join(outcomes, scope);
  for (const [name, whole] of beforeNarrowing) {
    if (branches.some(({ leaves }) => leaves)) scope.narrowings.push({ name, whole, rest: scope.get(name) });
    else scope.set(name, whole);
  }
  return scope.choose(outputs.filter((output) => output.length > 0)) ?? [];
}

function join(outcomes: readonly Outcome[], scope: Scope): void {
  const staying = outcomes.filter(({ leaves }) => !leaves);
  for (const name of new Set(outcomes.flatMap(({ variables }) => [...variables.keys()]))) {
    const valuesIn = (some: readonly Outcome[]): Value[] => [
      ...new Set(some.map(({ variables }) => variables.get(name)).filter((value) => value !== undefined)),
    ];
    // An empty value is a placeholder, which a branch fills in. One that ends in `break` may be the only one to do so.
    const value =
      scope.choose(valuesIn(staying).filter(isFilled)) ??
      scope.choose(valuesIn(outcomes).filter(isFilled)) ??
      valuesIn(outcomes).at(-1);
    if (value) scope.set(name, value);
  }
}

function isFilled(value: Value): boolean {
  return value.some(({ text }) => text !== "");
}

function runTest(test: Node, scope: Scope): void {
  evaluate(test, scope);
  const subject = subjectOf(test);
  // A script that tests a variable does not go on to use it empty.
  if (subject.kind === "variable" && scope.get(subject.name)[0]?.text === "") scope.set(subject.name, [unknownWord()]);
}

/** `if ($file.Name -like …)` parts the listed files that `$file` stands for, as Where-Object would. */
function splitListing(test: Node, scope: Scope): { name: string; passing: Value; failing: Value } | undefined {
  let subject = subjectOf(test);
  if (subject.kind !== "member") return undefined;
  while (subject.kind === "member") subject = subject.target;
  const name = subject.kind === "variable" ? subject.name : "";
  const [item] = scope.get(name);
  if (!item?.isEach || !item.outputOf || item.text !== UNKNOWN) return undefined;
  const words = comparisonWords(test, name.toLowerCase(), scope);
  const filter = { ...item.outputOf, program: "where-object", pipedFrom: item.outputOf };
  const through = (args: readonly Word[]): Value => [{ ...item, outputOf: { ...filter, args } }];
  return { name, passing: through(words), failing: through(negated(words)) };
}

/** What a test is about: `$a` in `-not ($a -eq 1)` and in `[string]::IsNullOrEmpty($a)`. */
function subjectOf(test: Node): Node {
  let inner: Node | undefined;
  if (test.kind === "group") inner = test.body[0];
  if (test.kind === "operation") inner = test.rest[0]?.[0].startsWith("prefix") ? test.rest[0][1] : test.first;
  if (test.kind === "member" && test.name.startsWith("isnullor")) inner = test.args?.[0];
  return inner ? subjectOf(inner) : test;
}
