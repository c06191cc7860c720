import leven from "leven";

/** At most `limit` UTF-16 units, ending in an ellipsis if cut, and never cut inside a character. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, Math.max(0, limit - 1)).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Drops terminal escapes and control characters, so that stored text cannot drive the terminal that shows it. */
export function printable(text: string): string {
  return Bun.stripANSI(text).replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "");
}

/** Outside text made fit for one line of a message. */
export function oneLine(text: string, limit = 200): string {
  const head = text.slice(0, limit * 20).replaceAll("\r", " ");
  return clip(printable(head).replace(/\s+/g, " ").trim(), limit);
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** `a, b, c and 4 more`. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).map((item) => oneLine(item));
  return items.length > most ? `${shown.join(", ")} and ${items.length - most} more` : shown.join(", ");
}

/** The same for paths. Those in a dot folder come last: they are mostly tools' files, and would crowd out the work. */
export function listedPaths(paths: readonly string[], most: number): string {
  const rank = (path: string): number => (/^\.[\w-]+\/./.test(path) ? 1 : 0);
  return listed(
    paths.toSorted((a, b) => rank(a) - rank(b)),
    most,
  );
}

/** ` Did you mean "x"?` for the nearest of the known names, or nothing if none is near. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const lower = typed.slice(0, 60).toLowerCase();
  const distance = (name: string): number =>
    lower.length > 3 && name.startsWith(lower) ? 1 : leven(lower, name.toLowerCase());
  const [nearest] = known.filter((name) => distance(name) <= 2).sort((a, b) => distance(a) - distance(b));
  return nearest ? ` Did you mean "${nearest}"?` : "";
}

/** The longest that any one text may be for all to fit the room: short ones stay whole, long ones share what is left. */
export function fairShare(lengths: readonly number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(share, 1);
    left -= length;
  }
  return room;
}
