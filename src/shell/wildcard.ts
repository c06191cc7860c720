/**
 * Whether a whole text fits a pattern of `*`, `?` and `[a-z]`, where `*` also crosses slashes.
 * No regular expression is built, because one made of many stars can backtrack for minutes.
 */
export function fitsWildcard(pattern: string, text: string, ignoreCase: boolean = false): boolean {
  if (ignoreCase) return fitsWildcard(pattern.toLowerCase(), text.toLowerCase());
  let at = 0;
  let position = 0;
  let afterStar = -1;
  let starEnd = 0;
  while (position < text.length) {
    if (pattern[at] === "*") {
      afterStar = ++at;
      starEnd = position;
      continue;
    }
    const next = fitOne(pattern, at, text.charAt(position));
    if (next !== undefined) {
      at = next;
      position++;
    } else if (afterStar < 0) {
      return false;
    } else {
      at = afterStar;
      position = ++starEnd;
    }
  }
  while (pattern[at] === "*") at++;
  return at === pattern.length;
}

export function hasWildcard(text: string): boolean {
  const bracket = text.indexOf("[");
  return /[*?]|[!@+]\(/.test(text) || (bracket >= 0 && text.includes("]", bracket + 2));
}

/** A pattern that fits only the text itself. */
export function escapeWildcards(text: string): string {
  return text.replace(/[*?[]/g, "[$&]");
}

/** Where the pattern goes on if its element at `at` accepts the character. */
function fitOne(pattern: string, at: number, character: string): number | undefined {
  if (pattern[at] === "[") {
    const negated = pattern[at + 1] === "!" || pattern[at + 1] === "^";
    const first = at + (negated ? 2 : 1);
    const close = pattern.indexOf("]", first + 1);
    if (close > 0) return isInSet(pattern.slice(first, close), character) === negated ? undefined : close + 1;
  }
  return pattern[at] === "?" || pattern[at] === character ? at + 1 : undefined;
}

function isInSet(set: string, character: string): boolean {
  for (let at = 0; at < set.length; at++) {
    const low = set.charAt(at);
    const isRange = set[at + 1] === "-" && at + 2 < set.length;
    if (isRange) at += 2;
    if (low <= character && character <= set.charAt(at)) return true;
  }
  return false;
}
