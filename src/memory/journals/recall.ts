import { clip } from "../../system/wording.ts";
import type { FableFolder } from "../fable-folder.ts";
import { type Section, splitSections } from "../sections.ts";
import { JOURNALS, KINDS, type Kind, readJournal } from "./entries.ts";

export interface Recalled {
  readonly kind: Kind | "raw";
  readonly file: string;
  readonly line: number;
  readonly title: string;
  /** The entry, or of a long one the lines that match. */
  readonly text: string;
}

type Passage = Section & {
  readonly kind: Recalled["kind"];
  readonly name: string;
  readonly file: string;
  readonly date: string;
};

const TITLE_WEIGHT = 3;
const LONGEST_SHOWN = 700;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const FILLER = /^(a|an|and|are|did|do|does|for|how|in|is|it|of|on|or|the|to|was|we|what|why|with)$/;

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** Matches at the start of a word and without an English ending, so that `caching` finds `caches`. */
function wordPattern(word: string): RegExp {
  const stem = /^([a-z]{4,}?)(?:ing|ies|ied|ed|es|e|s|y)$/.exec(word)?.[1] ?? word.replace(/(?<=^[a-z]{3})s$/, "");
  return new RegExp(`(?<![a-z\\d])${RegExp.escape(stem)}${word.length < 3 ? "(?![a-z\\d])" : ""}`, "g");
}

function termsOf(query: string): RegExp[] {
  const folded = fold(query);
  const words = [
    ...new Set(folded.replace(UNSPACED, " ").match(/[\p{L}\p{M}\p{N}]+[+#]*|\p{Extended_Pictographic}/gu)),
  ];
  const telling = words.filter((word) => !FILLER.test(word));
  // Scripts without spaces are searched by pairs of characters.
  const pairs = (folded.match(UNSPACED) ?? []).flatMap((run) => {
    const characters = [...run];
    return characters.length === 1 ? run : characters.slice(1).map((second, index) => `${characters[index]}${second}`);
  });
  return [...(telling.length > 0 ? telling : words).map(wordPattern), ...pairs.map((pair) => new RegExp(pair, "g"))];
}

function passages(folder: FableFolder): Passage[] {
  const entries = KINDS.flatMap((kind) =>
    readJournal(folder, kind).map((entry): Passage => ({ ...entry, kind, name: JOURNALS[kind].file })),
  );
  const reports = folder
    .list("raw")
    .filter((name) => name !== "raw/INDEX.md" && /\.(md|markdown|txt|log)$/i.test(name))
    .flatMap((name) =>
      splitSections(folder.read(name) ?? "", 2).map(
        (section): Passage => ({
          ...section,
          kind: "raw",
          name,
          file: folder.shown(name),
          date: /\d{4}-\d\d-\d\d/.exec(name)?.[0] ?? "",
        }),
      ),
    );
  return [...entries, ...reports];
}

/** BM25, scaled by the share of terms found, so that having all the words beats repeating one. */
function scores(all: readonly Passage[], terms: readonly RegExp[]): number[] {
  const counts = all.map(({ heading, body, kind, name, line }) => {
    const [title, text] = [fold(kind === "raw" && line === 1 ? `${name.slice(4)} ${heading}` : heading), fold(body)];
    return terms.map((term) => TITLE_WEIGHT * (title.match(term)?.length ?? 0) + (text.match(term)?.length ?? 0));
  });
  const rarity = terms.map((_, term) => {
    const holders = counts.filter((row) => row[term]).length;
    return Math.log(1 + (all.length - holders + 0.5) / (holders + 0.5));
  });
  const lengths = all.map(({ heading, body }) => heading.length + body.length);
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / all.length;
  return counts.map((row, index) => {
    const damping = 1.2 * (0.5 + (0.5 * (lengths[index] ?? 0)) / meanLength);
    const sum = row.reduce((total, count, term) => total + ((rarity[term] ?? 0) * count) / (count + damping), 0);
    return sum * row.filter(Boolean).length ** 2;
  });
}

function excerpt(body: string, terms: readonly RegExp[]): string {
  if (body.length <= LONGEST_SHOWN) return body;
  const matching = body.split("\n").flatMap((line) => {
    const folded = fold(line);
    const hit = terms.map((term) => folded.search(term)).find((offset) => offset >= 0);
    if (hit === undefined) return [];
    return clip(hit > 150 ? `…${line.slice(hit - 80).toWellFormed()}` : line, 240);
  });
  return clip(matching.join("\n") || body, LONGEST_SHOWN);
}

/** Every entry and report section that matches, best first, and the newer first among equals. */
export function recall(folder: FableFolder, query: string): Recalled[] {
  const terms = termsOf(query);
  const all = passages(folder);
  return scores(all, terms)
    .flatMap((score, index) => (score > 0 && all[index] ? { score, ...all[index] } : []))
    .sort((a, b) => b.score - a.score || b.date.localeCompare(a.date) || b.line - a.line)
    .map(({ kind, name, file, line, heading, body }) => ({
      kind,
      file,
      line,
      title: heading || name,
      text: excerpt(body, terms),
    }));
}
