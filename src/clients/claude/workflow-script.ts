import jsTokens from "js-tokens";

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

const KINDS: Readonly<Record<string, Token["kind"]>> = {
  StringLiteral: "string",
  NoSubstitutionTemplate: "string",
  TemplateHead: "string",
  TemplateMiddle: "string",
  TemplateTail: "string",
  IdentifierName: "word",
  Punctuator: "sign",
};
const LONGEST_EXPRESSION = 200;
const STATEMENT_WORDS = ["const", "let", "var", "await", "return", "function", "for", "if", "export"];

function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const blocks = [0];
  for (const { type, value } of jsTokens(source)) {
    const kind = KINDS[type];
    if (value === "{") blocks.push(tokens.length + 1);
    if (value === "}") blocks.pop();
    if (kind) tokens.push({ kind, text: kind === "string" ? value.slice(1, -1) : value, block: blocks.at(-1) ?? 0 });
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
