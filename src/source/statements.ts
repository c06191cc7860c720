import { bracketEnds, closes, isMark, type Token } from "./token.ts";

/** A line of code, with the lines that are indented under it or stand in its brackets. */
export interface Statement {
  /** The decorators, annotations or attributes before it. */
  readonly marks: readonly Token[];
  /** All of it but the marks. */
  readonly tokens: readonly Token[];
  /** Its first line. */
  readonly head: readonly Token[];
  readonly children: readonly Statement[];
}

const DEEPEST = 24;

function carriesOn(token: Token): boolean {
  return closes(token) || isMark(token, "{", ".") || (token.kind === "word" && token.text === "end");
}

/** A file's outline. It goes by indentation and brackets alone, which serves every language. */
export function statementsOf(tokens: readonly Token[]): Statement[] {
  const ends = bracketEnds(tokens);

  const afterMarks = (from: number): number => {
    let at = from;
    for (;;) {
      const bracket = isMark(tokens[at], "#") ? at + (isMark(tokens[at + 1], "!") ? 2 : 1) : at;
      const end = isMark(tokens[bracket], "[") ? ends.get(bracket) : undefined;
      const isAttribute =
        end !== undefined && (bracket > at || tokens[end + 1]?.kind === "word" || isMark(tokens[end + 1], "["));
      if (isAttribute) at = end + 1;
      else if (!isMark(tokens[at], "@")) return at;
      else
        do at = (ends.get(at) ?? at) + 1;
        while (tokens[at]?.gap === "");
    }
  };

  const read = (from: number, to: number, depth: number): Statement[] => {
    const statements: Statement[] = [];
    for (let first = from; first < to && depth < DEEPEST; ) {
      const start = Math.min(afterMarks(first), to - 1);
      const indent = tokens[first]?.indent ?? 0;
      let end = start;
      for (let token = tokens[end]; token && end < to; token = tokens[end]) {
        if (end > start && token.gap === "\n" && token.indent <= indent && !carriesOn(token)) break;
        end = Math.min((ends.get(end) ?? end) + 1, to);
      }
      let body = start + 1;
      while (body < end && (tokens[body]?.gap !== "\n" || isMark(tokens[body], "{"))) body++;
      const children = read(body, end, depth + 1);
      statements.push({
        marks: tokens.slice(first, start),
        tokens: tokens.slice(start, end),
        head: tokens.slice(start, body),
        children,
      });
      first = end;
    }
    return statements;
  };

  return read(0, tokens.length, 0);
}
