// How files that fable adds to a project pass its formatter. The formatter itself is never run: a clone supplies it.
import { join } from "node:path";
import { textOrNothing } from "../clients/settings-file.ts";
import { lineEndOf } from "../system/encoding.ts";
import { folderEntries } from "../system/files.ts";
import { formatJson, LINE_WIDTH } from "../system/json-splice.ts";

export interface Layout {
  readonly indent: string;
  readonly lineEnd: string;
}

export const PLAIN_LAYOUT: Layout = { indent: "  ", lineEnd: "\n" };

/** `package.json` comes last, as formatters are often told to leave it to the package manager. */
const SAMPLES = ["biome.json", "biome.jsonc", "tsconfig.json", ".prettierrc.json", ".prettierrc", "package.json"];

const BIOME_1 = /biomejs\.dev\/schemas\/1\.|"@biomejs\/biome":\s*"\D*1\./;

/** That of the project's own JSON, which its formatter passes whatever the config is written in. */
export function layoutOf(root: string): Layout {
  for (const name of SAMPLES) {
    const text = textOrNothing(join(root, name));
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0];
    if (indent) return { indent, lineEnd: lineEndOf(text) };
  }
  return PLAIN_LAYOUT;
}

/** For a text in the plain layout. */
export function inLayout(text: string, { indent, lineEnd }: Layout): string {
  return text.replace(/^(?: {2})+/gm, (spaces) => indent.repeat(spaces.length / 2)).replace(/\r?\n/g, lineEnd);
}

/** A file that held no setting had no indentation for additions to follow. */
export function withLayoutIfNew(text: string, earlier: string | undefined, layout: Layout): string {
  if (!/^(\{\}(\r?\n)?)?$/.test(earlier ?? "")) return text;
  return inLayout(text, earlier ? { ...layout, lineEnd: lineEndOf(earlier) } : layout);
}

export function mayLintScripts(root: string): boolean {
  return folderEntries(root).some((name) =>
    /^(package\.json$|deno\.json|\.?(biome|eslint|oxlint|prettier))/.test(name),
  );
}

/**
 * For a project that uses Biome, a config for each of these folders that keeps it from their prose. It takes front
 * matter for a heading and rewrites it, and no comment prevents that.
 */
export function biomeExemptions(root: string, folders: readonly string[]): [path: string, content: string][] {
  const config = folderEntries(root).find((name) => /^\.?biome\.jsonc?$/.test(name));
  // Biome 1 formats no Markdown, and rejects these keys.
  const isFirst = (name: string): boolean => BIOME_1.test(textOrNothing(join(root, name)));
  if (!config || [config, "package.json"].some(isFirst)) return [];
  const overrides = [{ includes: ["**/*.md", "*.yaml", "biome.json"], formatter: { enabled: false } }];
  const content = inLayout(`${formatJson({ root: false, extends: "//", overrides })}\n`, layoutOf(root));
  return [...new Set(folders)].map((folder) => [`${folder}/biome.json`, content]);
}

/** Markdown that Prettier leaves alone under any options. In front matter it changes only quotes and long lines. */
export function unformatted(markdown: string): string {
  const [, head = "", body = ""] = /^(---\n.*?\n---\n)?(.*)$/s.exec(markdown.replaceAll("\r\n", "\n")) ?? [];
  const fields = head.replace(/^.+$/gm, (line) =>
    line.length > LINE_WIDTH || /: ["']/.test(line) ? `# prettier-ignore\n${line}` : line,
  );
  return `${fields && `${fields}\n`}<!-- prettier-ignore-start -->\n\n${body.trim()}\n\n<!-- prettier-ignore-end -->\n`;
}

const ESLINT_EXEMPTION = "<!-- eslint markdown/no-multiple-h1: off, markdown/no-missing-label-refs: off -->";

/** A prompt for a project. ESLint's Markdown plugin reads front matter as prose, and without it the rules are unknown. */
export function asProjectPrompt(markdown: string, root: string): string {
  const isLinted = textOrNothing(join(root, "package.json")).includes('"@eslint/markdown"');
  return unformatted(isLinted ? `${markdown.trimEnd()}\n\n${ESLINT_EXEMPTION}` : markdown);
}

/** What no formatter changes: the text without white space, quotes, separators, emphasis and the marks above. */
export function wordsOf(text: string): string {
  return text.replace(
    /<!-- (?:prettier-ignore-\w+|eslint markdown\/[^>]+) -->|# prettier-ignore|[\s"'`\\*_,;()|:-]/g,
    "",
  );
}
