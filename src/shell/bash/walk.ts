import {
  type AndOr,
  type Case,
  type CompoundList,
  forEachChild,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Statement,
  type SyntaxNode,
} from "unbash";
import { type Command, literal, type Word } from "../command.ts";
import { printedText } from "../printed.ts";
import { checkDepth, LIMITS } from "../script.ts";
import { copyOfVariables, joinBranches, readForEachValue } from "./branches.ts";
import { applyBuiltin } from "./builtins.ts";
import { endsInFailure, leaves, leavesRound, statusIsKept } from "./exits.ts";
import { expandUnsplit, readEmbedded } from "./expand.ts";
import { readArithmeticFor, readFor, readWhile } from "./loops.ts";
import { type Context, decidesStatus, failPendingCd, inSubshell, MASKED, type Shell } from "./shell.ts";
import { addCommand, readSimpleCommand, withRedirections } from "./simple-command.ts";

const IS_A_TEST = /^(?:\[\[?|test|command|which|type|hash|grep)$/;

/** A syntax error leaves a partial tree, and what parsed is read. */
export function readText(text: string, context: Context): void {
  context.budget.spend("characters", text.length);
  // Git Bash ignores the carriage returns of Windows line ends.
  readScript(parse(text.replaceAll("\r\n", "\n")), context);
}

/** Reads a whole shell's life: its commands, then the traps that they set. */
export function readToExit(read: () => void, context: Context): void {
  read();
  for (const handler of context.shell.traps) readText(handler, { ...context, status: MASKED });
}

/** Reads the commands of `$(…)`, and returns the one whose output it stands for. */
export function readSubstitution(script: ParsedScript, context: Context): Command | undefined {
  const start = context.commands.length;
  const inside = { ...inSubshell(context, decidesStatus(context)), redirects: [], afterFailure: false };
  readToExit(() => readScript(script, inside), inside);
  return context.commands.slice(start).findLast((command) => !command.afterFailure);
}

function readSubshell(node: PipelineNode | AndOr | CompoundList, inside: Context): void {
  readToExit(() => readNode(node, inside), inside);
}

function readScript(script: ParsedScript, context: Context): void {
  // Past its own limit the parser leaves the inner commands out.
  if (script.errors?.some((error) => /depth|nest/i.test(error.message))) checkDepth(LIMITS.depth + 1);
  checkDepth(context.depth);
  readStatements(script.commands, { ...context, depth: context.depth + 1 });
}

export function readStatements(statements: readonly Statement[], context: Context, isCondition: boolean = false): void {
  const { shell, status } = context;
  for (const [index, { command, background }] of statements.entries()) {
    if (background) {
      readSubshell(command, { ...inSubshell(context, false), background });
      continue;
    }
    const isLast = index === statements.length - 1;
    const passedOn = isLast ? status.passedOn : status.exitCounts && statusIsKept(statements, index);
    const { strandedAt } = shell;
    shell.strandedAt = undefined;
    readNode(command, { ...context, status: { ...status, passedOn } });
    const stops = isCondition || (shell.options.has("errexit") && command.type !== "AndOr");
    if (!stops) failPendingCd(shell);
    shell.strandedAt = strandedAt;
  }
}

export function readNode(node: PipelineNode | AndOr | CompoundList, outer: Context): void {
  if (node.type === "Command") {
    readForEachValue(node, outer, (context) => readSimpleCommand(node, context));
    return;
  }
  checkDepth(outer.depth);
  outer.budget.spend("words", 1);
  const context = node.type === "CompoundList" ? outer : { ...outer, depth: outer.depth + 1 };
  switch (node.type) {
    case "CompoundList":
      readStatements(node.commands, context);
      break;
    case "AndOr":
      readAndOr(node, context);
      break;
    case "Pipeline":
      readPipeline(node, context);
      break;
    case "Redirected":
      readNode(node.command, withRedirections(node.redirects, context));
      break;
    case "BraceGroup":
      readNode(node.body, context);
      break;
    case "Subshell":
      readSubshell(node.body, inSubshell(context, decidesStatus(context)));
      break;
    case "Coproc":
      readSubshell(node.body, { ...inSubshell(context, false), background: true });
      break;
    case "Function":
      context.shell.functions.set(node.name.value, node.body);
      break;
    case "If":
      readIf(node, context);
      break;
    case "For":
    case "Select":
      readFor(node, context);
      break;
    case "While":
      readWhile(node, context);
      break;
    case "ArithmeticFor":
      readArithmeticFor(node, context);
      break;
    case "Case":
      readCase(node, context);
      break;
    case "TestCommand": {
      const operands = testedWords(node, { ...context, status: MASKED });
      applyBuiltin(addCommand([literal("[["), ...operands], context), context);
      break;
    }
    case "ArithmeticCommand":
      readEmbedded(node, { ...context, status: MASKED });
      break;
  }
}

function readAndOr({ commands, operators }: AndOr, context: Context): void {
  const { shell, status } = context;
  const outcomes: Shell["variables"][] = [];
  let { inBranch } = context;
  for (const [index, node] of commands.entries()) {
    const afterFailure = operators[index - 1] === "||";
    if (afterFailure) {
      if (!leaves(node)) failPendingCd(shell);
      shell.strandedAt = undefined;
    }
    const nextOr = operators.indexOf("||", index);
    const rescue = nextOr < 0 ? undefined : commands[nextOr + 1];
    const passedOn = rescue ? status.exitCounts && endsInFailure(rescue) : status.passedOn;
    const errexitApplies = status.errexitApplies && index === commands.length - 1;
    readNode(node, {
      ...context,
      status: { ...status, passedOn, errexitApplies },
      afterFailure: context.afterFailure || afterFailure,
      inBranch,
    });
    inBranch ||= !passedOn && operators[index] === "&&" && IS_A_TEST.test(context.commands.at(-1)?.program ?? "");
    outcomes.push(copyOfVariables(context));
  }
  if (!commands.some(leaves)) joinBranches(outcomes, context);
}

function readPipeline({ commands, prefixes }: Pipeline, outer: Context): void {
  const context = prefixes.some((prefix) => prefix.type === "Negation") ? { ...outer, status: MASKED } : outer;
  let { stdin } = context;
  for (const [index, node] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const counts = decidesStatus(context) && (isLast || context.shell.options.has("pipefail"));
    const start = context.commands.length;
    const stage = commands.length === 1 ? context : inSubshell(context, counts);
    const read = stage === context ? readNode : readSubshell;
    read(node, { ...stage, stdin, redirects: isLast ? context.redirects : [] });

    const writers = context.commands.slice(start);
    const printed = (node.type === "Command" ? writers.slice(-1) : writers).flatMap(
      (writer) => printedText(writer) ?? [],
    );
    stdin = { pipedFrom: writers.at(-1), input: printed.length > 0 ? printed.join("") : undefined };
  }
}

/** Returns the variables that a branch leaves to the commands after it, and puts back those that it started with. */
function readBranch(body: CompoundList, context: Context): Shell["variables"][] {
  const before = copyOfVariables(context);
  readNode(body, { ...context, inBranch: true });
  const after = context.shell.variables;
  context.shell.variables = before;
  return leaves(body) && !leavesRound(body) ? [] : [after];
}

function readIf(node: If, context: Context): void {
  const outcomes: Shell["variables"][] = [];
  for (const { clause, then } of [node, ...node.elif]) {
    const last = clause.commands.at(-1)?.command;
    const isNegated = last?.type === "Pipeline" && last.prefixes.some((prefix) => prefix.type === "Negation");
    const onFailure = isNegated ? then : node.else;
    // `if ! check; then exit 1; fi` fails when the check does.
    const passedOn = context.status.exitCounts && onFailure !== undefined && endsInFailure(onFailure);
    const statements = clause.commands.map((statement) =>
      isNegated && statement.command === last ? { ...statement, command: { ...last, prefixes: [] } } : statement,
    );
    readStatements(statements, { ...context, status: { ...MASKED, passedOn } }, true);
    outcomes.push(...readBranch(then, context));
  }
  if (node.else) outcomes.push(...readBranch(node.else, context));
  else outcomes.unshift(context.shell.variables);
  joinBranches(outcomes, context);
}

function readCase({ word, items }: Case, context: Context): void {
  expandUnsplit(word, { ...context, status: MASKED });
  const outcomes = items.flatMap(({ body }) => readBranch(body, context));
  const hasDefault = items.some(({ pattern }) => pattern.some(({ text }) => text === "*"));
  joinBranches(hasDefault ? outcomes : [context.shell.variables, ...outcomes], context);
}

function testedWords(root: SyntaxNode, context: Context): Word[] {
  const words: Word[] = [];
  const nodes = [root];
  for (const node of nodes) {
    if (node.type === "Word") words.push(expandUnsplit(node, context));
    else forEachChild(node, (child) => void nodes.push(child));
  }
  return words;
}
