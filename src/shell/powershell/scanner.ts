import type { Effort } from "../windows/effort.ts";

const SPACE = /[^\S\n]+|`\s|<#[\s\S]*?(?:#>|$)|#[^\n]*/y;

/** A position in PowerShell source. Every pattern given to it must be sticky. */
export class Scanner {
  position = 0;
  private readonly text: string;

  constructor(
    text: string,
    readonly effort: Effort,
  ) {
    // PowerShell takes typographic dashes and quotes for their plain forms.
    this.text = text
      .replace(/\r\n?/g, "\n")
      .replace(/[\u2013-\u2015]/g, "-")
      .replace(/[\u2018-\u201B]/g, "'")
      .replace(/[\u201C-\u201E]/g, '"');
  }

  get done(): boolean {
    return this.position >= this.text.length;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    return pattern.test(this.text);
  }

  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text)?.[0];
    if (found === undefined) return undefined;
    this.effort.step();
    this.position += found.length;
    return found;
  }

  /** Takes the pattern even from a later line, and stays in place if it is not there. */
  takeAhead(pattern: RegExp): string | undefined {
    const start = this.position;
    this.skipLines();
    const found = this.take(pattern);
    if (found === undefined) this.position = start;
    return found;
  }

  /** Passes blanks, comments and line continuations. */
  skipSpace(): void {
    while (this.take(SPACE));
  }

  skipLines(): void {
    do this.skipSpace();
    while (this.take(/\n+/y));
  }

  /** Reads items up to and including `closer`, stepping over whatever is not one, so bad syntax always ends. */
  until<T>(closer: RegExp, item: () => T): T[] {
    return this.effort.nested(() => {
      const items: T[] = [];
      for (this.skipLines(); !this.done && !this.take(closer); this.skipLines()) {
        if (this.take(/;/y)) continue;
        const start = this.position;
        const found = item();
        if (this.position > start) items.push(found);
        else this.take(/[\s\S]/y);
      }
      return items;
    });
  }
}
