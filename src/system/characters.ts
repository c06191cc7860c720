// An ordinary hook tests characters by hand, because its first regular expression would cost more than all these tests.

export function isLetter(character: string): boolean {
  return (character >= "a" && character <= "z") || (character >= "A" && character <= "Z");
}

export function isDigit(character: string): boolean {
  return character >= "0" && character <= "9";
}

export function isWordCharacter(character: string): boolean {
  return isLetter(character) || isDigit(character) || character === "_";
}

/** Where the run of fitting characters that starts at a position ends. */
export function endOfRun(text: string, start: number, fits: (character: string) => boolean): number {
  let end = start;
  while (end < text.length && fits(text.charAt(end))) end++;
  return end;
}

/** The text with one replacement for each run of fitting characters. */
export function replaceRuns(text: string, fits: (character: string) => boolean, replacement: string): string {
  let result = "";
  for (let at = 0; at < text.length; ) {
    const kept = endOfRun(text, at, (character) => !fits(character));
    result += text.slice(at, kept) + (kept < text.length ? replacement : "");
    at = endOfRun(text, kept, fits);
  }
  return result;
}

export function holdsAny(text: string, ...parts: string[]): boolean {
  return parts.some((part) => text.includes(part));
}

/** Whether a word is in a list that is separated by spaces. A hook asks hundreds of times, so it builds no string. */
export function isListed(word: string, list: string): boolean {
  if (word === "" || word.includes(" ")) return false;
  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1))
    if (list.charAt(at - 1) <= " " && list.charAt(at + word.length) <= " ") return true;
  return false;
}
