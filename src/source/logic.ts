import { splitImports } from "./imports.ts";
import { type Language, languageOf, tokensOf } from "./languages.ts";
import { LINE_END, withoutLayout } from "./layout.ts";
import { withoutMarkup } from "./markup.ts";
import { isMark, type Token } from "./token.ts";
import { withoutVersions } from "./versions.ts";
import { withoutDecoration, withoutWording } from "./wording.ts";

/** A string that is a statement of its own, with the line end before it. */
function withoutDocstrings(tokens: readonly Token[]): Token[] {
  const isDocstring = (at: number): boolean =>
    tokens[at]?.kind === "string" &&
    isMark(tokens[at - 1], LINE_END) &&
    (!tokens[at + 1] || isMark(tokens[at + 1], LINE_END));
  return tokens.filter((_, at) => !isDocstring(at) && !isDocstring(at + 1));
}

/** One word for each token, with as much of the white space as the language heeds. */
function spelled(tokens: readonly Token[], { lines }: Language): string[] {
  const blocks: number[] = [];
  const words = tokens.map((token, at) => {
    if (lines === "indented" && isMark(token, LINE_END)) {
      while ((blocks.at(-1) ?? -1) >= token.indent) blocks.pop();
      return `${LINE_END}${blocks.push(token.indent)}`;
    }
    const isOperator = (each: Token | undefined): boolean =>
      isMark(each, "|", "||", "&", "&&", "<", ">", "(", ")", LINE_END);
    const isJoined = lines === "commands" && token.gap === "" && !isOperator(token) && !isOperator(tokens[at - 1]);
    return isJoined ? `‿${token.text}` : token.text;
  });
  // A long text is often written in pieces.
  const isText = (at: number): boolean => words[at] === "…";
  const joinsTexts = (at: number): boolean => isMark(tokens[at], "+", ",") && isText(at - 1) && isText(at + 1);
  return words.filter((_, at) => !joinsTexts(at) && !joinsTexts(at - 1) && !(isText(at) && isText(at - 1)));
}

/** What is left of a source file without comments, layout, markup, wording and version numbers. Two texts with the same logic give the same. */
export function logicOf(path: string, text: string): string {
  const language = languageOf(path, text);
  const code = withoutDecoration(withoutMarkup(tokensOf(text, language)), language);
  const { imports, rest } = splitImports(withoutVersions(code, path), language);
  const plain = withoutLayout(rest, language);
  const statements = language.lines === "indented" ? withoutDocstrings(plain) : plain;
  const words = spelled(withoutWording(statements, language), language);
  const names = new Set(rest.map(({ text }) => text.split(".", 1)[0]));
  // A Python package imports what it exports.
  const goesByName = language.importsByName && !path.endsWith("__init__.py");
  const used = imports.filter(({ name }) => !goesByName || name === undefined || names.has(name));
  return [...new Set(used.map(({ identity }) => identity).sort()), ...words].join("\n");
}
