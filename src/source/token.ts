/** One piece of source. Comments and white space yield none. What a string interpolates follows it. */
export interface Token {
  readonly kind: "word" | "mark" | "string" | "regex" | "tag" | "attribute";
  readonly text: string;
  /** What parts it from the token before. */
  readonly gap: "" | " " | "\n";
  /** The indentation of the line on which it begins. */
  readonly indent: number;
}

export function isMark(token: Token | undefined, ...marks: string[]): boolean {
  return token?.kind === "mark" && marks.includes(token.text);
}

export function opens(token: Token | undefined): boolean {
  return token?.kind === "mark" && "([{".includes(token.text);
}

export function closes(token: Token | undefined): boolean {
  return token?.kind === "mark" && ")]}".includes(token.text);
}

/** For each opening bracket, by index, where it closes. One that never does is left out. */
export function bracketEnds(tokens: readonly Token[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const [at, token] of tokens.entries()) {
    if (opens(token)) open.push(at);
    const start = closes(token) ? open.pop() : undefined;
    if (start !== undefined) ends.set(start, at);
  }
  return ends;
}

const OPENING_QUOTE = /^(\w{0,3}[@$#]{0,3})("""|'''|["'`])/;

/** A string token's prefix (`f`, `r#`), its quote and what stands between the quotes. */
export function partsOfString(text: string): { prefix: string; quote: string; content: string } {
  const [opening = "", prefix = "", quote = ""] = OPENING_QUOTE.exec(text) ?? [];
  const end = text.lastIndexOf(quote);
  return { prefix, quote, content: text.slice(opening.length, end < opening.length ? undefined : end) };
}

const PIECE = /(\s+)|([\p{L}\p{N}_$]+)|[=!]==?|[<>:+*/%&|^-]=|&&|\|\||\?\?|=>|->|<-|::|\+\+|--|\*\*|\/\/|./gsu;

/** Collects what a scanner finds, and keeps track of the white space between. */
export class TokenList {
  readonly tokens: Token[] = [];
  #gap: Token["gap"] = "\n";
  #indent = 0;

  /** Returns the token's index. */
  add(kind: Token["kind"], text: string): number {
    const length = this.tokens.push({ kind, text, gap: this.#gap, indent: this.#indent });
    this.#gap = "";
    return length - 1;
  }

  /** Adds to a string that goes on after a line end or an interpolation. */
  extend(at: number, text: string): void {
    const token = this.tokens[at];
    if (token) this.tokens[at] = { ...token, text: token.text + text };
  }

  addSpace(space: string): void {
    const lineEnd = space.lastIndexOf("\n");
    if (lineEnd >= 0) this.#indent = 0;
    if (lineEnd >= 0 || this.#gap === "\n") this.#indent += space.length - lineEnd - 1;
    this.#gap = lineEnd >= 0 ? "\n" : this.#gap || " ";
  }

  /** Splits text that holds no string or comment, in the same way for every language. */
  addCode(code: string): void {
    for (const [piece, space, word] of code.matchAll(PIECE)) {
      if (space) this.addSpace(space);
      else this.add(word ? "word" : "mark", piece);
    }
  }
}

export type Scanner = (text: string, list: TokenList) => void;
