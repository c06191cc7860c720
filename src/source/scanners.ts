import { type StreamParser, StringStream } from "@codemirror/streamparser";
import jsTokens from "js-tokens";
import { isMark, partsOfString, type Scanner, type Token, type TokenList } from "./token.ts";

/** CodeMirror's modes go through a file once, but some search ahead within a line. */
const LONGEST_LINE = 1000;
/** Comments that a compiler or the kernel obeys. */
const DIRECTIVE = /^(?:\/\/go:|#!\/)/;

type Piece = [style: "code" | "string", text: string];

/** Of a mode's styles only two matter here: what is a comment and what is a string. */
function piecesOf<State>(mode: StreamParser<State>, state: State, line: string): Piece[] {
  const stream = new StringStream(line, 4, 4);
  const pieces: Piece[] = [];
  let code = "";
  // A mode may change its state without moving on, though not for ever.
  for (let calls = 0; !stream.eol() && line.length <= LONGEST_LINE && calls < 10 * LONGEST_LINE; calls++) {
    const style = mode.token(stream, state) ?? "";
    const text = stream.current();
    stream.start = stream.pos;
    if (style.startsWith("string") && text !== "") {
      if (code !== "") pieces.push(["code", code]);
      pieces.push(["string", text]);
      code = "";
    } else if (!style.startsWith("comment") || DIRECTIVE.test(text)) {
      code += text;
    }
  }
  code += line.slice(stream.pos);
  return code === "" ? pieces : [...pieces, ["code", code]];
}

/** A string that a mode gives in pieces, around a line end, an escape or an interpolation. */
interface OpenString {
  readonly at: number;
  /** Empty for a here-document. */
  readonly quote: string;
  /** The braces that its interpolations have left open. */
  braces: number;
}

/** Returns the string that is still open after a piece. */
function addPiece([style, text]: Piece, open: OpenString | undefined, list: TokenList): OpenString | undefined {
  if (style === "code") {
    list.addCode(text);
    if (open) open.braces += text.split("{").length - text.split("}").length;
    return open?.quote ? open : undefined;
  }
  if (open && open.braces <= 0) {
    list.extend(open.at, text);
    return open.quote !== "" && (text.endsWith(open.quote) || text.endsWith(`${open.quote}#`)) ? undefined : open;
  }
  const at = list.add("string", text);
  const { prefix, quote, content } = partsOfString(text);
  const isWhole = text.length > prefix.length + quote.length + content.length;
  return open ?? (isWhole ? undefined : { at, quote, braces: 0 });
}

export function scannerOf<State>(mode: StreamParser<State>): Scanner {
  return (text, list) => {
    const state = mode.startState?.(4) ?? ({} as State);
    let open: OpenString | undefined;
    for (const line of text.split("\n")) {
      const pieces = piecesOf(mode, state, line);
      for (const piece of pieces) open = addPiece(piece, open, list);
      // A quote that never closes must not take the rest of the file with it.
      if (pieces.at(-1)?.[0] === "code" && open?.quote.length === 1) open = undefined;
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
