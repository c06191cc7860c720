import { type Redirect, UNKNOWN } from "../command.ts";
import type { Effort } from "../windows/effort.ts";

export type Statement = Simple | Loop | Sequence;

export interface Simple {
  readonly kind: "simple";
  /** With its quotes, and without carets and redirections. */
  readonly line: string;
  readonly redirects: readonly { readonly mode: Redirect["mode"]; readonly target: string }[];
}

export interface Loop {
  readonly kind: "for";
  /** What stands between `for` and the variable: `/d /r src`. */
  readonly options: string;
  readonly variable: string;
  readonly set: string;
  readonly body: Statement;
}

/** `operators[n]` follows `statements[n]`. */
export interface Sequence {
  readonly kind: "sequence";
  readonly statements: readonly Statement[];
  readonly operators: readonly string[];
}

const OPERAND = '(?:"[^"\\n]*"|[^\\s"=])+';
const IF = new RegExp(
  `if\\s+(?:/i\\s+)?(?:not\\s+)?(?:(?:exist|defined|errorlevel)\\s+${OPERAND}|${OPERAND}(?:\\s*==\\s*|\\s+(?:equ|neq|lss|leq|gtr|geq)\\s+)${OPERAND})`,
  "iy",
);
const FOR = /for((?:\s+(?:"[^"\n]*"|[^\s"%]+)){0,6})\s+%%?(\S)\s+in\s*\(((?:"[^"\n]*"|[^)"])*)\)\s*do\b/iy;

/** Parses a line at a time, as cmd does. Variables are left for the reader to expand. */
export class LineParser {
  private position = 0;
  private openGroups = 0;

  constructor(
    private readonly text: string,
    private readonly effort: Effort,
  ) {}

  get done(): boolean {
    return this.position >= this.text.length;
  }

  line(): Statement {
    const statements: Statement[] = [];
    const operators: string[] = [];
    for (;;) {
      statements.push(this.effort.nested(() => this.statement()));
      const operator = this.take(/[^\S\n]*(&&|\|\||[&|])/y)?.[1];
      if (!operator) return { kind: "sequence", statements, operators };
      operators.push(operator);
    }
  }

  /** Moves to the next line, past anything that a closed group left behind. */
  nextLine(): void {
    this.take(/[\s\S]/y);
  }

  private statement(): Statement {
    this.take(/(?:[^\S\n]|[@,;])+/y);
    if (this.take(/(?:rem(?=\s|$)|:)[^\n]*/iy)) return { kind: "sequence", statements: [], operators: [] };
    if (this.take(/\(/y)) return this.group();
    if (this.take(IF)) return this.branches();
    const [, options = "", variable, set = ""] = this.take(FOR) ?? [];
    return variable ? { kind: "for", options, variable, set, body: this.line() } : this.simple();
  }

  private group(): Statement {
    const statements: Statement[] = [];
    this.openGroups++;
    while (!this.done && !this.take(/\)/y)) {
      statements.push(this.line());
      this.take(/[^)]/y);
    }
    this.openGroups--;
    // A redirection after the bracket takes what the group prints, where one with no command would empty its file.
    if (this.take(/[^\S\n]*(?=\d?[<>])/y)) {
      const isSilent = statements.every(printsNothing);
      statements.push({ ...this.simple(), line: isSilent ? "" : UNKNOWN });
    }
    return { kind: "sequence", statements, operators: [] };
  }

  /** Either branch may be the one taken, so both are kept. */
  private branches(): Statement {
    const statements = [this.line()];
    if (this.take(/[^\S\n]*else\b/iy)) statements.push(this.line());
    return { kind: "sequence", statements, operators: [] };
  }

  private simple(): Simple {
    const redirects: Simple["redirects"][number][] = [];
    let line = "";
    for (;;) {
      const [, operator, target = ""] =
        this.take(/(?:(?<!\S)\d)?(>>?|<)(?:&\d|[^\S\n]*((?:"[^"\n]*"?|[^\s"&|<>)]+)*))/y) ?? [];
      if (operator) {
        const mode = operator === "<" ? "read" : operator === ">" ? "write" : "append";
        if (!/^(?:nul:?)?$/i.test(target)) redirects.push({ mode, target });
        continue;
      }
      const piece = this.take(
        this.openGroups > 0 ? /"[^"\n]*"?|\^[\s\S]?|[a-z]+|[^\n&|)]/iy : /"[^"\n]*"?|\^[\s\S]?|[a-z]+|[^\n&|]/iy,
      )?.[0];
      if (piece === undefined) return { kind: "simple", line, redirects };
      line += piece.replace(/^\^\n?/, "");
    }
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    this.effort.step();
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text) ?? undefined;
    this.position += found?.[0].length ?? 0;
    return found;
  }
}

function printsNothing(statement: Statement): boolean {
  if (statement.kind === "sequence") return statement.statements.every(printsNothing);
  return statement.kind === "simple" && /^(?:call|break|type nul|echo off)$/i.test(statement.line.trim());
}
