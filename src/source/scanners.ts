import { type StreamParser, StringStream } from "@codemirror/language";
import jsTokens from "js-tokens";
import { isMark, partsOfString, type Scanner, type Token, type TokenList } from "./token.ts";

/** CodeMirror's modes go through a file once, but some search ahead within a line. */
const LONGEST_LINE = 1000;
/** Comments that a compiler or the kernel obeys. */
const DIRECTIVE = /^(?:\/\/go:|#!\/)/;

function* styledPieces<State>(mode: StreamParser<State>, state: State, line: string): Generator<[string, string]> {
  const stream = new StringStream(line, 4, 4);
  // A mode may change its state without moving on, though not for ever.
  for (let calls = 0; !stream.eol() && line.length <= LONGEST_LINE && calls < 10 * LONGEST_LINE; calls++) {
    const style = mode.token(stream, state) ?? "";
    if (stream.pos > stream.start) yield [style, stream.current()];
    stream.start = stream.pos;
  }
  if (!stream.eol()) yield ["", line.slice(stream.pos)];
}

/** Of a mode's styles only two matter here: what is a comment and what is a string. */
export function scannerOf<State>(mode: StreamParser<State>): Scanner {
  return (text, list) => {
    const state = mode.startState?.(4) ?? ({} as State);
    let open: { at: number; quote: string } | undefined;
    for (const line of text.split("\n")) {
      let endsInString = line === "";
      for (const [style, piece] of styledPieces(mode, state, line)) {
        endsInString = style.startsWith("string");
        if (!endsInString) {
          if (!style.startsWith("comment") || DIRECTIVE.test(piece)) list.addCode(piece);
        } else if (open) {
          list.extend(open.at, piece);
          if (open.quote !== "" && (piece.endsWith(open.quote) || piece.endsWith(`${open.quote}#`))) open = undefined;
        } else {
          const { prefix, quote, content } = partsOfString(piece);
          const at = list.add("string", piece);
          if (quote === "" || piece.length === prefix.length + quote.length + content.length) open = { at, quote };
        }
        if (!endsInString && open?.quote === "") open = undefined;
      }
      if (!endsInString) open = undefined;
      if (open) list.extend(open.at, "\n");
      if (!open?.quote) list.addSpace("\n");
    }
  };
}

/** In JSX, braces hold a comment, or a space that a formatter keeps from being lost. */
function dropIfBlank(tokens: Token[]): void {
  const length = /^["'] ["']$/.test(tokens.at(-2)?.text ?? "") ? 3 : 2;
  if (isMark(tokens.at(-length), "{")) tokens.length -= length;
}

function scanScript(text: string, list: TokenList, jsx: boolean): void {
  const templates: number[] = [];
  let [previous, inName] = ["", false];
  for (const { type, value } of jsx ? jsTokens(text, { jsx }) : jsTokens(text)) {
    if (type === "StringLiteral" || type === "NoSubstitutionTemplate" || type === "JSXString") {
      list.add("string", value);
    } else if (type === "TemplateHead") {
      templates.push(list.add("string", value));
      list.addCode("{");
    } else if (type === "TemplateMiddle" || type === "TemplateTail") {
      list.extend((type === "TemplateTail" ? templates.pop() : templates.at(-1)) ?? -1, value);
      list.addCode(type === "TemplateTail" ? "}" : ",");
    } else if (type === "RegularExpressionLiteral") {
      list.add("regex", value);
    } else if (type === "JSXIdentifier") {
      if (previous === "." && inName) list.extend(list.tokens.length - 1, `.${value}`);
      else if (previous !== "/" && previous !== ".") list.add(previous === "<" ? "tag" : "attribute", value);
      inName = previous === "<" || (previous === "." && inName);
    } else if (type === "JSXPunctuator") {
      if (value === "{" || value === "}") list.addCode(value);
      if (value === "}") dropIfBlank(list.tokens);
    } else if (type !== "JSXText" && !type.endsWith("LineComment")) {
      list.addCode(value);
    }
    if (type !== "WhiteSpace" && type !== "LineTerminatorSequence") previous = value;
  }
}

/** CodeMirror has no mode for JSX. TypeScript without it may hold `<Type>value`. */
export const scanJsx: Scanner = (text, list) => scanScript(text, list, true);
export const scanTypeScript: Scanner = (text, list) => scanScript(text, list, false);
