import type { FileTexts } from "../../snapshots/changes.ts";
import { surplus } from "./finding.ts";

/** What happened to the code under test, which tests are right to follow. */
export interface ProductChange {
  readonly isChanged: boolean;
  /** This turn took some word out of it. */
  readonly isCut: boolean;
  /** The words that some file of it no longer has, or no longer declares as often. */
  readonly lostWords: ReadonlySet<string>;
}

const DECLARED = /^(?:fn|def|func(?:tion| \([^)]*\))?|pub(?:lic)?|export)\b.{0,200}?\b(\w+) ?[(:<=](?!super|crate)/;

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}_$][\p{L}\d_$]{2,}/gu) ?? [];
}

/** Without comments, and without the tests at the end of a Rust file. */
function programLines(text = ""): string[] {
  const [program = ""] = text.split(/^#\[cfg\(.*\btest\b/m, 1);
  return program
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !/^(?:$|\/\/|\/?\*|# )/.test(line));
}

/** A name that was taken from one type may well live on in another. */
function lostFrom(before: readonly string[], after: readonly string[]): string[] {
  const declaredIn = (lines: readonly string[]): string[] => lines.flatMap((line) => DECLARED.exec(line)?.[1] ?? []);
  const gone = new Set(before.flatMap(wordsIn)).difference(new Set(after.flatMap(wordsIn)));
  return [...gone, ...surplus(declaredIn(before), declaredIn(after))];
}

/** From the changes of this turn, and those since the commit on which the session began. */
export function productChange(latest: readonly FileTexts[], earlier: readonly FileTexts[]): ProductChange {
  const versions = [...latest, ...earlier].map(
    ({ before, after }) => [programLines(before), programLines(after)] as const,
  );
  const lostWords = versions.map(([before, after]) => lostFrom(before, after));
  return {
    isChanged: versions.some(([before, after]) => before.join("\n") !== after.join("\n")),
    isCut: lostWords.slice(0, latest.length).some((words) => words.length > 0),
    lostWords: new Set(lostWords.flat()),
  };
}

/** Whether some text of a test names something that the product no longer has. */
export function followsProduct(words: readonly string[], { lostWords }: ProductChange): boolean {
  return words.flatMap(wordsIn).some((word) => lostWords.has(word));
}
