import type { Language } from "./languages.ts";
import { bracketEnds, isMark, partsOfString, type Token } from "./token.ts";

interface Import {
  /** What the file calls it, if anything. */
  readonly name: string | undefined;
  /** The same however imports are ordered, grouped or wrapped. */
  readonly identity: string;
}

const STYLE_SHEET = /\.(?:css|s[ac]ss|less)$/;

function importsIn(statement: readonly Token[]): Import[] {
  const files = statement.filter(({ kind }) => kind === "string").map(({ text }) => partsOfString(text).content);
  const followedBy = (at: number, ...texts: string[]): boolean => texts.includes(statement[at + 1]?.text ?? ";");
  const modules = statement.filter((_, at) => followedBy(at, ".", "::", "/", "\\", "import")).map(({ text }) => text);
  const source = [...files, ...modules.sort()].slice(0, 20).join(" ");
  const named = statement.flatMap(({ kind, text }, at) => {
    if (kind !== "word" || !followedBy(at, ",", "}", ")", ";", "from")) return [];
    const original = statement[at - 1]?.text === "as" ? statement[at - 2]?.text : "";
    return [{ name: text, identity: `${source} ${original} ${text}` }];
  });
  if (named.length > 0)
    return modules.includes("__future__") ? named.map((each) => ({ ...each, name: undefined })) : named;
  const identities = files.length > 0 ? files : [statement.map(({ text }) => text).join("")];
  return identities.filter((file) => !STYLE_SHEET.test(file)).map((identity) => ({ name: undefined, identity }));
}

/** Takes the import statements out of a file's tokens. */
export function splitImports(tokens: readonly Token[], language: Language): { imports: Import[]; rest: Token[] } {
  const ends = bracketEnds(tokens);
  const imports: Import[][] = [];
  const rest: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at], tokens[at + 1]];
    if (!token) break;
    const isKeyword =
      token.gap === "\n" && language.imports?.includes(token.text) && (token.text !== "#" || next?.text === "include");
    if (!isKeyword || (next?.gap === "" && token.text !== "#")) {
      rest.push(token);
      continue;
    }
    let last = at;
    while (tokens[last + 1] && tokens[last + 1]?.gap !== "\n" && !isMark(tokens[last], ";"))
      last = ends.get(last + 1) ?? last + 1;
    const statement = tokens.slice(at, last + 1);
    // C# and Python have other uses for the same words, and PHP takes a trait into a class with it.
    const isTrait = token.text === "use" && language.importsByName && token.indent > 0;
    const isOther =
      isTrait || statement.some((each) => isMark(each, "=")) || (token.text === "using" && isMark(next, "("));
    if (isOther) for (const each of statement) rest.push(each);
    else imports.push(importsIn(statement));
    at = last;
  }
  return { imports: imports.flat(), rest };
}
