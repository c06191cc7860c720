import { type Command, literal, type Redirect, unknownWord, type Word } from "../command.ts";
import { windowsProgram } from "../windows/session.ts";
import { cmdletFor } from "./aliases.ts";
import { followCmdlet } from "./cmdlets.ts";
import { evaluate, runBlock } from "./evaluate.ts";
import { comparisonWords } from "./filters.ts";
import { cmdWords, plainWords } from "./native.ts";
import { type Bound, bind, type Given, type Signature, signatureOf, spell } from "./parameters.ts";
import type { Scope } from "./scope.ts";
import type { Argument, Call } from "./syntax.ts";
import { collect, concatenate, type Item, type Value } from "./values.ts";

/** What one stage of a pipeline hands to the next. */
export interface Feed {
  readonly items: Value;
  readonly from?: Command;
}

const TAKES_PIPED_PATHS = /^(?:remove-item|get-childitem|get-item|clear-content|move-item|\w+-location|\w+-path)$/;
const PASSES_ITEMS_ON = /^(?:where-object|sort-object|select-object|tee-object|out-string|get-unique)$/;

export function runCall(call: Call, feed: Feed | undefined, scope: Scope): Feed {
  // `& $words` with an array is an error in PowerShell, so only the first item can name the command.
  const name: Item = evaluate(call.name, scope)[0] ?? literal("");
  const program = resolveName(name.text, scope);
  const given = call.args.flatMap((argument) => evaluateArgument(argument, program, scope));
  const redirects = evaluateRedirects(call, scope);
  const block = name.block ?? scope.functions.get(name.text.toLowerCase());
  if (block) {
    const run = (piped: Value): Value => scope.with(new Map([["_", piped]]), () => runBlock(block, given, scope));
    const items = feed ? run(feed.items) : runBlock(block, given, scope);
    if (redirects.length > 0) scope.record({ program: "out-default", invoked: name.text, args: [], redirects });
    return { items };
  }
  if (name.unresolved && name.outputOf) {
    // Running another command's output as a script block is Invoke-Expression by other means.
    scope.record({ program: "invoke-expression", invoked: "&", args: [], redirects, pipedFrom: name.outputOf });
    return { items: [unknownWord()] };
  }
  return invoke({ program, invoked: name.text, redirects }, given, feed, scope);
}

function invoke(
  head: Pick<Command, "program" | "invoked" | "redirects">,
  given: readonly Given[],
  feed: Feed | undefined,
  scope: Scope,
): Feed {
  const { program } = head;
  const signature = signatureOf(program);
  const bound = signature && bindCmdlet(program, signature, given, feed, scope);
  const piped = feed && concatenate(feed.items, "\n", scope.effort);
  const command = scope.record({
    ...head,
    args: bound ? spell(bound) : unboundWords(program, given, scope),
    pipedFrom: feed?.from ?? piped?.outputOf,
    input: piped?.unresolved && piped.text.length === 1 ? undefined : piped?.text,
  });
  const blockOutput = runBlockArguments(program, given, feed, scope);
  const items =
    followCmdlet(command, bound ?? new Map(), feed?.items ?? [], scope) ??
    plainOutput(command, given, feed?.items ?? [], blockOutput);
  return { items, from: command };
}

function resolveName(written: string, scope: Scope): string {
  const lowerCase = written.toLowerCase();
  const name = scope.aliases.get(lowerCase) ?? lowerCase;
  return cmdletFor(name) ?? windowsProgram(name);
}

function evaluateArgument({ name, value, splatted }: Argument, program: string, scope: Scope): Given[] {
  const items = value && evaluate(value, scope);
  if (items && splatted) {
    const table = items[0]?.table;
    return table
      ? [...table].map(([key, entry]) => ({ name: key, value: entry }))
      : items.map((item) => ({ value: [item] }));
  }
  // A program gets `pods,services` as one word, where a cmdlet gets an array.
  const joined = items && value?.kind === "list" && !program.includes("-") && !scope.functions.has(program);
  return [{ name, value: joined ? [concatenate(items, ",", scope.effort)] : items }];
}

function evaluateRedirects(call: Call, scope: Scope): Redirect[] {
  return call.redirects.flatMap(({ append, target }): Redirect[] => {
    const file = scope.expandTilde(scope.toWord(evaluate(target, scope)));
    return file.text === "" ? [] : [{ mode: append ? "append" : "write", target: file }];
  });
}

function bindCmdlet(
  program: string,
  signature: Signature,
  given: readonly Given[],
  feed: Feed | undefined,
  scope: Scope,
): Bound {
  const bound = bind(given, signature);
  if (feed && TAKES_PIPED_PATHS.test(program) && !bound.has("path") && !bound.has("literalpath")) {
    bound.set("path", feed.items);
  }
  for (const name of ["path", "literalpath", "destination"]) {
    const paths = bound.get(name)?.map((path) => scope.expandTilde(path));
    if (paths) bound.set(name, paths);
  }
  if (scope.get("WhatIfPreference")[0]?.text === "true" && !given.some(({ name }) => /^whatif$/i.test(name ?? ""))) {
    bound.set("whatif", []);
  }
  return bound;
}

function unboundWords(program: string, given: readonly Given[], scope: Scope): readonly Word[] {
  const test = given.find(({ value }) => value?.[0]?.block)?.value?.[0]?.block;
  if (program === "where-object" && test) return comparisonWords(test, "_", scope);
  const words = plainWords(given, scope);
  return program === "cmd" ? cmdWords(words, scope) : words;
}

/** A script block handed to any command is taken to run, once for each piped item. */
function runBlockArguments(program: string, given: readonly Given[], feed: Feed | undefined, scope: Scope): Value {
  const blocks = given.flatMap(({ value }) => value?.flatMap((item) => item.block ?? []) ?? []);
  if (blocks.length === 0) return [];
  const remote = program === "invoke-command" && given.some(({ name }) => /^(?:com|cn|se|host|vm)/i.test(name ?? ""));
  const listAt = given.findIndex(({ name }) => /^arg/i.test(name ?? ""));
  const args = listAt < 0 ? [] : (given[listAt + 1]?.value ?? []).map((item) => ({ value: [item] }));
  const runAll = (): Value => collect(blocks, scope.effort, (block) => runBlock(block, args, scope));
  const runFor = (item: Item): Value => scope.with(new Map([["_", [{ ...item, isEach: true }]]]), runAll);
  const position = { decidesStatus: false, place: remote ? "remote" : scope.position.place } as const;
  return scope.at(position, () => (feed ? collect(feed.items, scope.effort, runFor) : runAll()));
}

function plainOutput(command: Command, given: readonly Given[], piped: Value, blockOutput: Value): Value {
  const { program } = command;
  if (program === "write-output") return given.flatMap(({ value }) => value ?? []);
  if (program === "foreach-object" && blockOutput.length > 0) return blockOutput;
  if (PASSES_ITEMS_ON.test(program))
    return piped.map((item) => (item.outputOf ? { ...item, outputOf: command } : item));
  return /^(?:write-host|out-null)$/.test(program) ? [] : [unknownWord(command)];
}
