import { c, clike, cpp, csharp, dart, java, kotlin, scala } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { haskell } from "@codemirror/legacy-modes/mode/haskell";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { powerShell } from "@codemirror/legacy-modes/mode/powershell";
import { python } from "@codemirror/legacy-modes/mode/python";
import { r } from "@codemirror/legacy-modes/mode/r";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { standardSQL } from "@codemirror/legacy-modes/mode/sql";
import { swift } from "@codemirror/legacy-modes/mode/swift";
import type { StringStream } from "@codemirror/streamparser";
import { asShape, listOf, object, parseJson, text } from "../system/shape.ts";
import { templateScanner } from "./markup.ts";
import { scanJsx, scannerOf, scanTypeScript } from "./scanners.ts";
import { type Scanner, type Token, TokenList } from "./token.ts";

const cellsShape = object({ cells: listOf(object({ cell_type: text })) });

/** The code of a Jupyter notebook, without its prose and outputs. A cell's source is a text or a list of lines. */
function codeCellsOf(notebook: string): string {
  const cells = asShape(cellsShape, parseJson(notebook))?.cells;
  const code = cells?.map((cell) =>
    cell.cell_type === "code" && "source" in cell ? [cell.source].flat().join("") : "",
  );
  return code?.join("\n") ?? notebook;
}

/** The chunks that R Markdown and Quarto run. */
function chunksOf(document: string): string {
  return document
    .split(/^[ \t]*```/m)
    .flatMap((piece) => (/^ ?\{[a-z]/i.test(piece) ? piece.slice(piece.indexOf("\n") + 1) : []))
    .join("\n");
}

export interface Language {
  readonly scan: Scanner;
  /** A line end closes a statement; with `indented` its indentation counts too, and with `commands` the spaces in it. */
  readonly lines?: "ended" | "indented" | "commands";
  /** The words that begin an import. */
  readonly imports?: readonly string[];
  /** `'a'` and `"a"` are the same. */
  readonly quotesAlike?: true;
  readonly semicolonsOptional?: true;
  /** `(a,)` and `(a)` differ. */
  readonly hasTuples?: true;
  /** `{ a: 1 }` and `{ "a": 1 }` are the same. */
  readonly hasBareKeys?: true;
  /** An import whose name the file does not use does nothing. */
  readonly importsByName?: true;
  /** Its views are code, and are styled by named arguments. */
  readonly hasViews?: true;
}

const imports = ["import"];
const script = {
  imports,
  quotesAlike: true,
  semicolonsOptional: true,
  hasBareKeys: true,
  importsByName: true,
} as const;
const scanPhp = scannerOf(
  clike({
    name: "php",
    multiLineStrings: true,
    hooks: { "#": (line: StringStream) => (line.match(/^(?!\[).*/) ? "comment" : false) },
  }),
);
const scanPage = templateScanner({ code: scanTypeScript });
/** The mode takes a whole attribute for one token, with the messages and help texts in it. */
const scanRust = scannerOf({
  ...rust,
  token: (line, state) => (line.match(/^#!?(?=\[)/) ? null : rust.token(line, state)),
});
const scanRuby = scannerOf(ruby);

/** Elixir reads like Ruby, but for its documentation and the templates in it. */
const scanElixir: Scanner = (text, list) => {
  for (const [at, piece] of text.split(/~H"""([\s\S]*?)"""/).entries()) {
    if (at % 2 === 1) scanPage(piece, list);
    else scanRuby(piece.replace(/@(?:module|type)?doc (?:~S)?(?:"""[\s\S]*?"""|".*|false)/g, ""), list);
  }
};

const PYTHON: Language = {
  scan: scannerOf(python),
  lines: "indented",
  imports: ["import", "from"],
  quotesAlike: true,
  semicolonsOptional: true,
  hasTuples: true,
  importsByName: true,
};
const R: Language = { scan: scannerOf(r), lines: "ended", quotesAlike: true };

const LANGUAGES: Readonly<Record<string, Language>> = {
  "js jsx mjs cjs tsx node bun": { ...script, scan: scanJsx },
  "ts mts cts deno": { ...script, scan: scanTypeScript },
  vue: { ...script, scan: templateScanner({ code: scanTypeScript, isComponent: true }) },
  "svelte astro": { ...script, scan: templateScanner({ code: scanTypeScript, isComponent: true, hasBraces: true }) },
  "html htm erb ejs eex heex hbs handlebars mustache njk jinja jinja2 j2 twig liquid tmpl gohtml": {
    ...script,
    scan: scanPage,
  },
  php: { scan: templateScanner({ code: scanPhp }), imports: ["use"], quotesAlike: true, importsByName: true },
  "py pyi pyx python gd nim": PYTHON,
  ipynb: { ...PYTHON, scan: (text, list) => PYTHON.scan(codeCellsOf(text), list) },
  go: { scan: scannerOf(go), imports, semicolonsOptional: true },
  rs: { scan: scanRust, imports: ["use"], hasTuples: true },
  java: { scan: scannerOf(java), imports, importsByName: true },
  "kt kts groovy": { scan: scannerOf(kotlin), imports, hasViews: true, semicolonsOptional: true },
  scala: { scan: scannerOf(scala), lines: "indented", imports },
  swift: { scan: scannerOf(swift), imports, hasViews: true, semicolonsOptional: true },
  dart: { scan: scannerOf(dart), imports, hasViews: true, quotesAlike: true },
  cs: { scan: scannerOf(csharp), imports: ["using"] },
  "c h m zig proto prisma sol glsl wgsl": { scan: scannerOf(c), imports: ["#"] },
  "cc cpp cxx hh hpp mm cu ino": { scan: scannerOf(cpp), imports: ["#"] },
  "r rscript": R,
  "rmd qmd": { ...R, scan: (text, list) => R.scan(chunksOf(text), list) },
  "rb rake ruby cr": { scan: scanRuby, lines: "ended", quotesAlike: true },
  "ex exs": { scan: scanElixir, lines: "ended", quotesAlike: true },
  lua: { scan: scannerOf(lua), quotesAlike: true, semicolonsOptional: true },
  "hs elm": { scan: scannerOf(haskell), lines: "indented", imports },
  "sh bash zsh fish bats": { scan: scannerOf(shell), lines: "commands" },
  "ps1 psm1 pwsh": { scan: scannerOf(powerShell), lines: "commands" },
  "sql surql": { scan: scannerOf(standardSQL) },
};

/** For any other language: only whole lines of comment are known for what they are. */
const UNKNOWN: Language = {
  scan: (text, list) => list.addCode(text.replace(/^[ \t]*(?:#|\/\/+|--|;;+|%+)(?: .*)?$/gm, "")),
  lines: "indented",
};

/** By the file's extension, or else by the program on its `#!` line. */
export function languageOf(path: string, text: string): Language {
  const name = /\.(\w+)$/.exec(path)?.[1] ?? /^#!\S*\/(?:env (?:-S )?)?([a-z]+)/i.exec(text)?.[1] ?? "";
  // Without a single tag, there is no markup for the code to stand in.
  if (/^(?:php|vue|svelte)$/.test(name) && !/[<{]/.test(text)) return UNKNOWN;
  return Object.entries(LANGUAGES).find(([names]) => names.split(" ").includes(name.toLowerCase()))?.[1] ?? UNKNOWN;
}

export function tokensOf(text: string, language: Language): Token[] {
  const list = new TokenList();
  // Editors trim the ends of lines, even inside a string.
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  language.scan(lines.join("\n"), list);
  return list.tokens;
}
