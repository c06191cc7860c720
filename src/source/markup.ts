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
/** What a browser acts on. Other attributes of its own elements, when they are constants, are markup. */
const ACTED_ON = /^(?:href|action|method|type|name|value|pattern|min|max|maxlength|id|for|htmlfor)$/i;
const ELEMENT = /^(?:[a-z][a-zA-Z\d]*|\w*Icon\w*)$/;

/** Without the browser's own elements and the attributes that only say how something looks or reads. */
export function withoutMarkup(tokens: readonly Token[]): Token[] {
  const ends = bracketEnds(tokens);
  const kept: Token[] = [];
  let inElement = false;
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at], tokens[at + 1]];
    if (token?.kind === "tag") inElement = ELEMENT.test(token.text);
    if (!token || (token.kind === "tag" && inElement)) continue;
    const isConstant = next?.kind === "string";
    if (
      token.kind === "attribute" &&
      (LOOKS_ONLY.test(token.text) || (inElement && isConstant && !ACTED_ON.test(token.text)))
    ) {
      at = isConstant ? at + 1 : isMark(next, "{") && next?.gap === "" ? (ends.get(at + 1) ?? at) : at;
    } else {
      kept.push(token);
    }
  }
  return kept;
}
