import { isMark, type Token } from "./token.ts";

/** Constants only: a `minor` in lower case is a variable of the code that parses versions. */
const RELEASE =
  /^(?:_*version(?:_info|_tuple)?_+|version_(?:info|tuple)|(?:[A-Z\d]+_)*(?:VERSION(?:_(?:INFO|NUMBER|CODE|STRING))?|MAJOR|MINOR|PATCH(?:LEVEL)?|TINY|MICRO)|(?:[A-Z][a-z]+)*(?:Version|Major|Minor|Patch))$/;
/** Raising such a version migrates data, or changes what the program accepts. */
const ACTED_ON =
  /schema|db|database|migration|api|protocol|format|cache|storage|config|tls|http|min(?!or)|max|required|supported|target/i;
const VERSION_FILE = /(?:^|\/)_*(?:gem_)?version_*\.\w+$/i;
/** `const`, `public static final int` and the like, before the name. */
const LONGEST_LEAD = 5;

function isNumber(token: Token | undefined): boolean {
  return token?.kind === "word" && /^\d/.test(token.text);
}

/** Where a value of nothing but numbers ends, as in `4`, `(1, 2, 3)` or `[1, 0, 0, "rc1"]`, if the statement ends too. */
function endOfNumbers(tokens: readonly Token[], from: number): number | undefined {
  const isList = isMark(tokens[from], "(", "[", "{");
  if (!isNumber(tokens[isList ? from + 1 : from])) return undefined;
  const isPart = (token: Token | undefined): boolean =>
    isNumber(token) || isMark(token, ".") || (isList && (token?.kind === "string" || isMark(token, ",")));
  let end = from + 1;
  while (isPart(tokens[end])) end++;
  if (isList && !isMark(tokens[end++], ")", "]", "}")) return undefined;
  const next = tokens[end];
  // Ruby freezes its constants.
  return !next || next.gap === "\n" || isMark(next, ";", ".") ? end : undefined;
}

/** The word that the `=` at an index gives a value, if its line begins with a declaration. */
function declaredAt(tokens: readonly Token[], equals: number): string | undefined {
  const name = isMark(tokens[equals - 2], ":") ? equals - 3 : equals - 1;
  for (let at = name; at >= name - LONGEST_LEAD && tokens[at]?.kind === "word"; at--)
    if (tokens[at]?.gap === "\n") return tokens[name]?.text;
  return undefined;
}

/** Without the numbers that name a release. Those in quotes are wording. */
export function withoutVersions(tokens: readonly Token[], path: string): Token[] {
  const isVersionFile = VERSION_FILE.test(path);
  const namesRelease = (name = ""): boolean =>
    (RELEASE.test(name) || (isVersionFile && /^[A-Z_]+$/.test(name))) && !ACTED_ON.test(name);
  let skipTo = 0;
  return tokens.filter((token, at) => {
    if (at < skipTo) return false;
    const isDefined = tokens[at - 1]?.text === "define" && isMark(tokens[at - 2], "#");
    const name = isDefined ? token.text : isMark(token, "=", "<-") ? declaredAt(tokens, at) : undefined;
    if (name !== undefined && namesRelease(name)) skipTo = endOfNumbers(tokens, at + 1) ?? 0;
    return true;
  });
}
