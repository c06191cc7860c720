import type { Assignment, Command as CommandNode, Redirection } from "unbash";
import { type Command, literal, programName, texts, unknownWord, type Word } from "../command.ts";
import { applyBuiltin, exportedVariables } from "./builtins.ts";
import { expandHereDoc, expandUnsplit, expandWord } from "./expand.ts";
import { joinUnsplit } from "./pieces.ts";
import { type Context, decidesStatus, lookUp, MASKED } from "./shell.ts";
import { readNode, readText } from "./walk.ts";

const LONGEST_GAP = 64;

/** To bash, zsh's `>! file` writes to a file named `!`, and `file` is an argument. */
function withZshClobbers(node: CommandNode): CommandNode {
  let { args } = node;
  const redirects = node.redirects.map((redirect) => {
    const target = redirect.type === "HereDoc" || redirect.type === "HereString" ? undefined : redirect.target;
    const file = target?.text === "!" ? args.find(({ pos }) => pos >= target.end) : undefined;
    if (file?.type !== "Word") return redirect;
    args = args.filter((arg) => arg !== file);
    return { ...redirect, target: file };
  });
  return args === node.args ? node : { ...node, args, redirects };
}

export function readSimpleCommand(asParsed: CommandNode, outer: Context): void {
  const node = withZshClobbers(asParsed);
  // Only in a bare assignment, `out=$(make)`, does a substitution's failure become the command's.
  const expanding = node.name ? { ...outer, status: MASKED } : outer;
  if (node.name?.value === "local") hideVariables(node, outer);
  const words = (node.name ? [node.name, ...node.args] : []).flatMap((arg) =>
    arg.type === "Word" ? expandWord(arg, expanding) : [declared(arg, expanding)],
  );
  const context = withRedirections(node.redirects, outer);
  const assignments = node.prefix.filter((part) => part.type === "Assignment");

  if (words.length === 0) {
    for (const assignment of assignments) assign(assignment, expanding);
    if (node.redirects.length > 0) addCommand([literal("")], context);
    return;
  }
  const env = Object.fromEntries(assignments.map((part) => [part.name, assignedValue(part, expanding)[0]?.text ?? ""]));
  const name = words[0]?.text ?? "";
  if (context.shell.functions.has(name)) callFunction(name, words, env, context);
  else if (name === "eval") evaluate(words, context);
  else applyBuiltin(addCommand(name === "builtin" ? words.slice(1) : words, context, env), context);
}

function hideVariables({ args }: CommandNode, { hidden, shell }: Context): void {
  for (const name of args.map((arg) => (arg.type === "Word" ? arg.value : arg.name))) {
    if (hidden && !hidden.has(name)) hidden.set(name, shell.variables.get(name));
  }
}

export function addCommand(words: readonly Word[], context: Context, prefix: Record<string, string> = {}): Command {
  const { shell } = context;
  context.budget.spend("commands", 1);
  context.budget.spend("characters", shell.exported.size);
  const invoked = words[0]?.text ?? "";
  const command: Command = {
    dialect: "bash",
    program: programName(invoked),
    invoked,
    args: words.slice(1),
    cwd: shell.cwd,
    cwdAssumedEmpty: shell.cwdAssumedEmpty,
    missedFolder: shell.missedFolder,
    redirects: context.redirects,
    ...context.stdin,
    inBranch: context.inBranch,
    maySkipItems: context.maySkipItems,
    wrappers: [],
    place: context.place,
    decidesStatus: decidesStatus(context),
    background: context.background,
    afterFailure: context.afterFailure,
    env: { ...exportedVariables(context), ...prefix },
  };
  context.commands.push(command);
  return command;
}

export function withRedirections(nodes: readonly Redirection[], context: Context): Context {
  if (nodes.length === 0) return context;
  const expanding = { ...context, status: MASKED };
  const redirects = [...context.redirects];
  let { stdin } = context;
  for (const node of nodes) {
    if (node.type === "HereDoc") {
      stdin = { input: expandHereDoc(node, expanding) };
      continue;
    }
    const target = node.target && expandUnsplit(node.target, expanding);
    if (!target || (node.operator.endsWith("&") && /^(\d+|-)$/.test(target.text))) continue;
    if (node.type === "HereString") {
      stdin = { input: `${target.text}\n`, pipedFrom: target.outputOf };
    } else if (node.operator.startsWith("<")) {
      stdin = { pipedFrom: target.outputOf };
      redirects.push({ mode: "read", target });
    } else {
      const file = target.text.startsWith("!") ? { ...target, text: target.text.slice(1) } : target;
      redirects.push({ mode: node.operator.endsWith(">>") ? "append" : "write", target: file });
    }
  }
  return { ...context, redirects, stdin };
}

function assignedValue({ value }: Assignment, context: Context): Word[] {
  return value.type === "Word"
    ? [expandUnsplit(value, context)]
    : value.elements.flatMap((node) => expandWord(node, context));
}

function assign(node: Assignment, context: Context): readonly Word[] {
  let value = assignedValue(node, context);
  if (node.append || node.index) {
    const elements = lookUp(node.name, context) ?? [];
    value = node.value.type === "Word" ? withElement(elements, node, value, context) : [...elements, ...value];
    context.budget.spend("characters", texts(value).join(" ").length);
  }
  context.shell.variables.set(node.name, value);
  return value;
}

/** For `name[1]=x` and `name+=x`. An element whose index is a key, unknown or far out joins the end. */
function withElement(elements: readonly Word[], node: Assignment, value: readonly Word[], context: Context): Word[] {
  const index = node.index ? expandUnsplit(node.index, context).text : "0";
  const position = /^\d+$/.test(index) ? Number(index) : elements.length;
  const kept = node.append ? elements.slice(position, position + 1) : [];
  const element = joinUnsplit([...kept, ...value].map((word) => ({ ...word, role: "quoted" })));
  const length = Math.max(elements.length, Math.min(position, LONGEST_GAP));
  const padded = Array.from({ length }, (_, at) => elements[at] ?? unknownWord());
  return padded.toSpliced(position, 1, element);
}

/** An argument of `export`, `local` and their kin, which assigns as well. */
function declared(node: Assignment, context: Context): Word {
  return literal(`${node.name}=${texts(assign(node, context)).join(" ")}`);
}

function callFunction(name: string, words: readonly Word[], env: Record<string, string>, context: Context): void {
  const { shell, commands } = context;
  const body = shell.functions.get(name);
  if (!body || context.calling.includes(name)) {
    const call = addCommand(words, context);
    const forksItself = context.background || context.stdin.pipedFrom?.invoked === name;
    commands[commands.length - 1] = { ...call, forksItself };
    return;
  }
  const { positional } = shell;
  shell.positional = words.slice(1);
  const hidden = new Map(Object.keys(env).map((each) => [each, shell.variables.get(each)]));
  for (const [each, text] of Object.entries(env)) shell.variables.set(each, [joinUnsplit([{ role: "quoted", text }])]);
  readNode(body, { ...context, calling: [...context.calling, name], hidden });
  shell.positional = positional;
  for (const [local, value] of hidden) {
    if (value) shell.variables.set(local, value);
    else shell.variables.delete(local);
  }
}

/** Text that is only known at run time stays a command of its own, so that the guard sees where it came from. */
function evaluate(words: readonly Word[], context: Context): void {
  const args = words.slice(1);
  if (args.some((word) => word.unresolved)) addCommand(words, context);
  readText(texts(args).join(" "), context);
}
