import { literal, UNKNOWN, unknownWord } from "../command.ts";
import { runBranches } from "./branches.ts";
import { type Feed, runCall } from "./calls.ts";
import { evaluateMember } from "./members.ts";
import { applyOperator } from "./operators.ts";
import { bind, type Given } from "./parameters.ts";
import { parseScript } from "./parse-statements.ts";
import { Scanner } from "./scanner.ts";
import type { Scope } from "./scope.ts";
import type { Assignment, Block, Node } from "./syntax.ts";
import { asArray, collect, concatenate, type Value } from "./values.ts";

export function runText(text: string, scope: Scope): Value {
  scope.effort.spendText(text.length);
  return runBlock(parseScript(new Scanner(text, scope.effort)), [], scope);
}

export function runBlock(block: Block, given: readonly Given[], scope: Scope): Value {
  if (scope.running.has(block)) return [unknownWord()];
  scope.effort.step(block.parameters.length * (given.length + 1));
  const names = (switches: boolean): string[] =>
    block.parameters.filter(({ isSwitch }) => isSwitch === switches).map(({ name }) => name);
  const bound = bind(given, { positional: [...names(false), "args"], named: [], switches: names(true) });
  for (const { name, fallback } of block.parameters) {
    if (fallback && !bound.has(name)) bound.set(name, evaluate(fallback, scope));
  }
  scope.running.add(block);
  const output = scope.with(bound, () => runStatements(block.body, scope));
  scope.running.delete(block);
  return output;
}

/** The value of a part whose failure does not fail the text, such as an argument. */
export function evaluate(node: Node, scope: Scope): Value {
  return scope.at({ decidesStatus: false }, () => run(node, scope));
}

function runStatements(statements: readonly Node[], scope: Scope): Value {
  return collect(statements, scope.effort, (node, index) =>
    index === statements.length - 1 ? run(node, scope) : evaluate(node, scope),
  );
}

export function run(node: Node, scope: Scope): Value {
  scope.effort.step();
  return scope.effort.nested(() => outputOf(node, scope));
}

function outputOf(node: Node, scope: Scope): Value {
  const { effort } = scope;
  switch (node.kind) {
    case "text":
      return [{ text: node.text, unresolved: node.text.includes(UNKNOWN) || undefined }];
    case "template": {
      const parts = node.parts.map((part) => scope.toWord(evaluate(part, scope)));
      return [concatenate(parts, "", effort)];
    }
    case "variable":
      return scope.get(node.name);
    case "list":
      return collect(node.items, effort, (item) => evaluate(item, scope));
    case "table": {
      const keyOf = (key: Node): string => scope.toWord(evaluate(key, scope)).text.toLowerCase();
      return [
        { ...unknownWord(), table: new Map(node.entries.map(([key, value]) => [keyOf(key), evaluate(value, scope)])) },
      ];
    }
    case "group":
      return node.isArray ? asArray(runStatements(node.body, scope)) : runStatements(node.body, scope);
    case "branches":
      return runBranches(node.branches, scope);
    case "leave":
      return run(node.value, scope);
    case "block":
      return [{ ...unknownWord(), block: node }];
    case "type":
      return [unknownWord()];
    case "cast": {
      const value = evaluate(node.operand, scope);
      return node.type === "void" ? [] : value;
    }
    case "index":
      return pick(evaluate(node.target, scope), scope.toWord(evaluate(node.index, scope)).text);
    case "member":
      return evaluateMember(node, scope);
    case "operation":
      return node.rest.reduce(
        (left, [operator, operand]) => applyOperator(operator, left, evaluate(operand, scope), scope),
        evaluate(node.first, scope),
      );
    case "assignment":
      assign(node, scope);
      return [];
    case "function":
      scope.functions.set(node.name.toLowerCase(), node.block);
      return [];
    case "foreach":
      return collect(evaluate(node.items, scope), effort, (item) => {
        scope.set(node.variable, [{ ...item, isEach: true }]);
        return scope.enclosing(() => evaluate(node.body, scope));
      });
    case "chain":
      return runChain(node.pipelines, node.operators, scope);
    case "pipeline":
      return scope.at(node.background ? { background: true } : {}, () => runPipeline(node.stages, scope));
    case "call":
      return runCall(node, undefined, scope).items;
  }
}

function runChain(pipelines: readonly Node[], operators: readonly string[], scope: Scope): Value {
  const lastOr = operators.lastIndexOf("||");
  return collect(pipelines, scope.effort, (pipeline, index) => {
    const position = {
      decidesStatus: scope.position.decidesStatus && index > lastOr,
      afterFailure: operators[index - 1] === "||",
      guardsRest: operators[index] === "&&",
    };
    return scope.at(position, () => run(pipeline, scope));
  });
}

function runPipeline(stages: readonly Node[], scope: Scope): Value {
  let feed: Feed | undefined;
  for (const [index, stage] of stages.entries()) {
    const decides = scope.position.decidesStatus && !scope.position.background && index === stages.length - 1;
    feed = scope.at({ decidesStatus: decides }, () =>
      stage.kind === "call" ? runCall(stage, feed, scope) : { items: run(stage, scope) },
    );
  }
  return feed?.items ?? [];
}

function assign({ target, operator, value }: Assignment, scope: Scope): void {
  const assigned = evaluate(value, scope);
  const place = target.kind === "cast" ? target.operand : target;
  if (place.kind === "variable") {
    const combine = operator.slice(0, -1);
    scope.set(place.name, combine ? applyOperator(combine, scope.get(place.name), assigned, scope) : assigned);
  } else if (place.kind === "list") {
    for (const [index, item] of place.items.entries()) {
      if (item.kind === "variable") scope.set(item.name, [assigned[index] ?? literal("")]);
    }
  } else evaluate(place, scope);
}

function pick(items: Value, index: string): Value {
  const entry = items[0]?.table?.get(index.toLowerCase());
  if (entry) return entry;
  const item = items.length > 1 && /^-?\d+$/.test(index) ? items.at(Number(index)) : undefined;
  if (item) return [item];
  // One item of a listing is not the listing, so where it came from is dropped.
  return [unknownWord()];
}
