interface Token {
  readonly kind: "string" | "word" | "sign";
  /** A string's is without its quotes. */
  readonly text: string;
  /** Tokens directly inside one pair of braces share it. */
  readonly block: number;
}

/** What can be told about a workflow's script without running it. */
interface ScriptValues {
  /** The literal strings that a property or variable may hold, also by way of other names, in order. */
  of(name: string, options?: { readonly unlessBeside: string }): string[];
  /** The literal first arguments of calls to a function. */
  passedTo(name: string): string[];
}

const TOKEN = new RegExp(
  [
    String.raw`//.*|/\*[^]*?(?:\*/|$)`,
    // A regular expression, which could otherwise open a string.
    String.raw`(?<=[(,=:] ?)/(?:\\.|[^/\\\n])+/`,
    String.raw`(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\[^]|[^\x60\\])*\x60)`,
    String.raw`(?<word>[\w$]+)`,
    String.raw`(?<sign>[=!]==?|=>|\?\?|\?\.|\S)`,
  ].join("|"),
  "g",
);
const LONGEST_EXPRESSION = 200;
const STATEMENT_WORDS = ["const", "let", "var", "await", "return", "function", "for", "if", "export"];

function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const blocks = [0];
  for (const { groups } of source.matchAll(TOKEN)) {
    const { string, word, sign } = groups ?? {};
    if (sign === "{") blocks.push(tokens.length + 1);
    if (sign === "}") blocks.pop();
    const block = blocks.at(-1) ?? 0;
    if (string) tokens.push({ kind: "string", text: string.slice(1, -1), block });
    else if (word) tokens.push({ kind: "word", text: word, block });
    else if (sign) tokens.push({ kind: "sign", text: sign, block });
  }
  return tokens;
}

function isSign(token: Token | undefined, ...signs: string[]): boolean {
  return token?.kind === "sign" && signs.includes(token.text);
}

/** The strings and names in an expression that may be its value: not conditions, callees or the owners of properties. */
function candidates(tokens: readonly Token[], start: number): Token[] {
  const found: Token[] = [];
  let depth = 0;
  for (const [step, token] of tokens.slice(start, start + LONGEST_EXPRESSION).entries()) {
    if (isSign(token, "(", "[", "{")) depth++;
    if (isSign(token, ")", "]", "}")) depth--;
    const endsHere = isSign(token, ",", ";") || (token.kind === "word" && STATEMENT_WORDS.includes(token.text));
    if (depth < 0 || (depth === 0 && endsHere)) break;
    const [before, after] = [tokens[start + step - 1], tokens[start + step + 1]];
    const compared = [before, after].some((side) => isSign(side, "==", "===", "!=", "!=="));
    if (token.kind !== "sign" && !compared && !isSign(after, ".", "?.", "(", "?")) found.push(token);
  }
  return found;
}

export function scriptValues(source: string): ScriptValues {
  const tokens = tokenize(source);
  const assignments = Map.groupBy(
    [...tokens.entries()].filter(([at, { kind }]) => kind !== "sign" && isSign(tokens[at + 1], ":", "=")),
    ([, { text }]) => text,
  );
  const valuesOf = (name: string, seen: Set<string>, skippedBlocks = new Set<number>()): string[] => {
    if (seen.has(name)) return [];
    seen.add(name);
    return (assignments.get(name) ?? [])
      .filter(([, { block }]) => !skippedBlocks.has(block))
      .flatMap(([at]) => candidates(tokens, at + 2))
      .flatMap(({ kind, text }) => (kind === "string" ? [text] : valuesOf(text, seen)));
  };
  return {
    of(name, options) {
      const beside = options ? (assignments.get(options.unlessBeside) ?? []) : [];
      return valuesOf(name, new Set(), new Set(beside.map(([, { block }]) => block)));
    },
    passedTo: (name) =>
      tokens
        .filter(({ kind }, at) => kind === "string" && isSign(tokens[at - 1], "(") && tokens[at - 2]?.text === name)
        .map(({ text }) => text),
  };
}
