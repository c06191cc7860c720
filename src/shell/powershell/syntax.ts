/** As much of PowerShell's grammar as decides which commands run, and with which arguments. */
export type Node =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "template"; readonly parts: readonly Node[] }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "list"; readonly items: readonly Node[] }
  | { readonly kind: "table"; readonly entries: readonly (readonly [key: Node, value: Node])[] }
  /** Statements that run in place: `( )`, `$( )`, `@( )`, and the parts of `while` and `try`. */
  | { readonly kind: "group"; readonly body: readonly Node[]; readonly isArray?: boolean }
  | { readonly kind: "branches"; readonly branches: readonly Branch[] }
  /** `return`, `throw`, `exit`, `break` or `continue`. */
  | { readonly kind: "leave"; readonly value: Node }
  | { readonly kind: "type"; readonly name: string }
  | { readonly kind: "cast"; readonly type: string; readonly operand: Node }
  | { readonly kind: "index"; readonly target: Node; readonly index: Node }
  | { readonly kind: "chain"; readonly pipelines: readonly Node[]; readonly operators: readonly string[] }
  | { readonly kind: "pipeline"; readonly stages: readonly Node[]; readonly background: boolean }
  | { readonly kind: "foreach"; readonly variable: string; readonly items: Node; readonly body: Node }
  | { readonly kind: "function"; readonly name: string; readonly block: Block }
  | Assignment
  | Block
  | Call
  | Member
  | Operation;

export interface Assignment {
  readonly kind: "assignment";
  readonly target: Node;
  readonly operator: string;
  readonly value: Node;
}

export interface Block {
  readonly kind: "block";
  readonly parameters: readonly Parameter[];
  readonly body: readonly Node[];
}

/** A clause of `if` or `switch`. `else` and `default` have no test. */
export interface Branch {
  readonly test?: Node;
  readonly body: Node;
  /** The statements after it are skipped. */
  readonly leaves?: boolean;
}

export interface Parameter {
  readonly name: string;
  readonly isSwitch: boolean;
  readonly fallback?: Node;
}

export interface Call {
  readonly kind: "call";
  readonly name: Node;
  readonly args: readonly Argument[];
  readonly redirects: readonly Redirection[];
}

/** `-Name`, `-Name:value`, a value alone, or a splatted `@variable`. */
export interface Argument {
  readonly name?: string;
  readonly value?: Node;
  readonly splatted?: boolean;
}

export interface Redirection {
  readonly append: boolean;
  readonly target: Node;
}

/** A property, or a method call when it has `args`. */
export interface Member {
  readonly kind: "member";
  readonly target: Node;
  readonly name: string;
  readonly args?: readonly Node[];
}

/** Operators in source order, without precedence. A prefix operator has an empty group on its left. */
export interface Operation {
  readonly kind: "operation";
  readonly first: Node;
  readonly rest: readonly (readonly [operator: string, operand: Node])[];
}

export const NOTHING: Node = { kind: "group", body: [] };

export function textNode(text: string): Node {
  return { kind: "text", text };
}
