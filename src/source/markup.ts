import { scanJsx, scanTypeScript } from "./scanners.ts";
import { bracketEnds, isMark, type Scanner, type Token } from "./token.ts";

interface Template {
  /** Reads what stands in `{{ }}`, `{% %}`, `<% %>` and `<? ?>`. */
  readonly code: Scanner;
  /** Tags and plain attributes are part of the program, as they are in JSX. */
  readonly isComponent?: boolean;
  /** A single brace opens an expression. */
  readonly hasBraces?: boolean;
}

const PIECE = /<!--|<%#?|<\?|\{\{(?:!|--|-? ?\/\*)?|\{[%#]?|<[a-z][\w.:-]*|(?<![\w:@#.|-])[\w:@#.|-]+(?:=["']?)?|>/gi;
const CLOSER: Readonly<Record<string, string>> = {
  "<!": "-->",
  "<%": "%>",
  "<?": "?>",
  "{{": "}}",
  "{%": "%}",
  "{#": "#}",
};
const DIRECTIVE = /^(?:[:@#]|v-|x-|hx-|ng-|on[a-z]+$)/;
const INTERPOLATES = /\{|<[%?]/;

function endOfBraces(text: string, from: number): number {
  let [at, depth] = [from, 1];
  for (; at < text.length; at++) {
    depth += text[at] === "{" ? 1 : text[at] === "}" ? -1 : 0;
    if (depth === 0) break;
  }
  return at;
}

/** Finds the program in HTML: scripts, expressions and directives. It yields the same tokens as JSX does. */
export function templateScanner({ code, isComponent, hasBraces }: Template): Scanner {
  const scan: Scanner = (text, list) => {
    const pieces = new RegExp(PIECE);
    const readTo = (end: number, closer: string): string => {
      const inside = text.slice(pieces.lastIndex, end < 0 ? undefined : end);
      pieces.lastIndex += inside.length + closer.length;
      return inside;
    };
    const readUntil = (closer: string): string => readTo(text.indexOf(closer, pieces.lastIndex), closer);
    const addExpression = (expression: string, scanner: Scanner): void => {
      list.addCode("{");
      scanner(expression, list);
      list.addCode("}");
    };
    let tag: string | undefined;
    if (isComponent && text.startsWith("---\n")) scanTypeScript(readUntil("\n---"), list);
    for (let match = pieces.exec(text); match; match = pieces.exec(text)) {
      const [piece] = match;
      const closer = CLOSER[piece.slice(0, 2)];
      if (hasBraces && piece.startsWith("{")) {
        pieces.lastIndex = match.index + 1;
        addExpression(readTo(endOfBraces(text, pieces.lastIndex), "}").replace(/^\//, ""), scanJsx);
      } else if (closer) {
        const inside = readUntil(closer);
        if (piece.length === 2 && piece !== "{#") addExpression(inside, code);
      } else if (piece.startsWith("<")) {
        tag = piece.slice(1);
        if (isComponent) list.add("tag", tag);
      } else if (piece === ">") {
        if (tag === "style") readUntil("</style");
        if (tag === "script") scanTypeScript(readUntil("</script"), list);
        tag = undefined;
      } else if (tag && piece !== "{") {
        const [name = "", quote] = piece.split("=");
        const value = quote ? readUntil(quote) : undefined;
        const isCode = DIRECTIVE.test(name) || INTERPOLATES.test(value ?? "");
        if (isComponent || isCode) list.add("attribute", name);
        if (value === undefined) continue;
        if (isCode) addExpression(value, DIRECTIVE.test(name) && !hasBraces ? scanTypeScript : scan);
        else if (isComponent) list.add("string", `"${value}"`);
      }
    }
  };
  return scan;
}

const LOOKS_ONLY =
  /^(?:v-bind)?:?(?:class(?::.*)?|style(?::.*)?|sx|css|tw|aria-.*|role|title|alt|placeholder|label|size|variant|color|width|height)$|[cC]lassName$|[a-z](?:Label|Title|Style)$/;
/** What a browser or a router acts on. Other attributes, when they are constants, are markup. */
const ACTED_ON = /^(?:href|to|path|action|method|type|name|value|pattern|min|max|maxlength|for|htmlfor)$/i;
const ELEMENT = /^(?:[a-z][a-zA-Z\d]*|\w*Icon\w*)$/;
const DEEPEST = 50;

/**
 * Without the browser's own elements, the attributes that only say how something looks or reads, and the order in which
 * neighbouring components stand.
 */
export function withoutMarkup(tokens: readonly Token[]): Token[] {
  const ends = bracketEnds(tokens);
  const endOfValue = (at: number): number => {
    const next = tokens[at + 1];
    return next?.kind === "string" ? at + 1 : (isMark(next, "{") && next?.gap === "" && ends.get(at + 1)) || at;
  };
  const spelling = (tag: readonly Token[]): string => tag.map(({ text }) => text).join(" ");

  const read = (from: number, to: number, depth: number): Token[] => {
    const kept: Token[] = [];
    let neighbours: Token[][] = [];
    const closeRow = (): void => {
      const row = neighbours.map((tag) => [spelling(tag), tag] as const).sort(([a], [b]) => (a < b ? -1 : 1));
      for (const [, tag] of row) for (const token of tag) kept.push(token);
      neighbours = [];
    };
    for (let at = from; at < to; at++) {
      const token = tokens[at] as Token;
      if (token.kind === "tag") neighbours.push(ELEMENT.test(token.text) ? [] : [token]);
      else if (token.kind === "attribute" && depth < DEEPEST) {
        const end = endOfValue(at);
        const isConstant = tokens[end]?.kind === "string" || (end === at + 3 && /^\d/.test(tokens[at + 2]?.text ?? ""));
        if (!LOOKS_ONLY.test(token.text) && !(isConstant && !ACTED_ON.test(token.text)))
          neighbours.push([...(neighbours.pop() ?? []), token, ...read(at + 1, end + 1, depth + 1)]);
        at = end;
      } else {
        if (neighbours.length > 0) closeRow();
        kept.push(token);
      }
    }
    closeRow();
    return kept;
  };
  return read(0, tokens.length, 0);
}
