import { literal, type Surroundings, unknownWord } from "../command.ts";
import type { Budget } from "../script.ts";
import { inheritedVariable } from "../windows/environment.ts";
import { Session } from "../windows/session.ts";
import type { Block } from "./syntax.ts";
import { concatenate, type Item, type Value } from "./values.ts";

/** Assigning to one of these fails and the script goes on, so `$home = "out"; rm $home` deletes the real home. */
const READ_ONLY = /^(?:home|true|false|null|pid|pshome|host)$/;
const SET_BY_POWERSHELL =
  /^(?:[?$^]|pid|pshome|host|profile|lastexitcode|matches|error|input|myinvocation|executioncontext|psversiontable|is(?:windows|linux|macos))$/;

function keyOf(name: string): string {
  const key = name.toLowerCase().replace(/^(?:global|script|local|private|using|variable):/, "");
  return key === "psitem" ? "_" : key;
}

/** A session with PowerShell's variables, functions and aliases. */
export class Scope extends Session {
  readonly functions = new Map<string, Block>();
  readonly aliases = new Map<string, string>();
  /** The blocks being run, so that recursion is followed only once. */
  readonly running = new Set<Block>();
  /** How many readings it takes to see each value that branches give a variable. */
  rounds = 1;
  /** Listings that stand for fewer files, since a branch has left with the others. */
  readonly narrowings: { name: string; whole: Value; rest: Value }[] = [];
  private variables = new Map<string, Value>();

  constructor(
    surroundings: Surroundings,
    budget: Budget,
    private readonly round: number,
  ) {
    super("powershell", surroundings, budget);
  }

  get(name: string): Value {
    const key = keyOf(name);
    return this.variables.get(key) ?? [this.automatic(key) ?? { text: "", assumedEmpty: [name] }];
  }

  set(name: string, value: Value): void {
    const key = keyOf(name);
    if (!READ_ONLY.test(key)) this.variables.set(key, value);
    if (key.startsWith("env:")) this.env[key.slice(4).toUpperCase()] = this.toWord(value).text;
  }

  /** Gives variables a value for the length of a call. */
  with<T>(bindings: ReadonlyMap<string, Value>, work: () => T): T {
    const shadowed = [...bindings.keys()].map((key) => [key, this.variables.get(key)] as const);
    for (const [key, value] of bindings) this.set(key, value);
    const result = work();
    for (const [key, value] of shadowed) {
      if (value) this.variables.set(key, value);
      else this.variables.delete(key);
    }
    return result;
  }

  /** Returns the variables as the work leaves them, and puts back those that it started with. */
  apart(work: () => void): ReadonlyMap<string, Value> {
    const before = this.variables;
    this.effort.step(before.size);
    const after = new Map(before);
    this.variables = after;
    work();
    this.variables = before;
    return after;
  }

  /** Runs the body of a loop, a branch or a `try`. Files that leave it early may still reach what follows it. */
  enclosing(work: () => Value): Value {
    const start = this.narrowings.length;
    const output = work();
    for (const { name, whole, rest } of this.narrowings.splice(start).reverse()) {
      if (this.get(name) === rest) this.set(name, whole);
    }
    return output;
  }

  /** The value for this reading. The first reading takes the last one. */
  choose(values: readonly Value[]): Value | undefined {
    this.rounds = Math.max(this.rounds, values.length);
    return values.at(-1 - (this.round % values.length));
  }

  /** A value as a string: an array's items are joined by spaces. */
  toWord(value: Value): Item {
    return concatenate(value, " ", this.effort);
  }

  expandTilde(path: Item): Item {
    const { home } = this.surroundings;
    return home && /^~(?:[\\/]|$)/.test(path.text) ? { ...path, text: home + path.text.slice(1) } : path;
  }

  private automatic(key: string): Item | undefined {
    if (key === "true" || key === "false") return literal(key);
    if (key === "null") return literal("");
    if (key === "pwd") return this.cwd === undefined ? unknownWord() : literal(this.cwd);
    if (key === "home") return literal(this.surroundings.home ?? "~");
    if (SET_BY_POWERSHELL.test(key)) return unknownWord();
    const inherited = key.startsWith("env:") ? inheritedVariable(key.slice(4), this.surroundings) : undefined;
    return inherited === undefined ? undefined : literal(inherited);
  }
}
