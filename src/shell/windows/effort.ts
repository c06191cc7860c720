import { type Budget, checkDepth, LIMITS, PastLimit } from "../script.ts";

/** A token scanned or a value copied takes about as long as building this many characters. */
const CHARACTERS_PER_STEP = 16;

/** Charges a reader's work to the budget, so that no text can hold it up, whatever it loops over or expands to. */
export class Effort {
  private depth = 0;

  constructor(private readonly budget: Budget) {}

  step(count: number = 1): void {
    this.spendText(count * CHARACTERS_PER_STEP);
  }

  /** Accounts for a text of this length, before it is built. */
  spendText(length: number): void {
    this.budget.spend("characters", length);
  }

  spendCommand(words: number): void {
    this.budget.spend("commands", 1);
    this.budget.spend("words", words);
  }

  checkItems(count: number): void {
    if (count > LIMITS.words) throw new PastLimit(`expands to more than ${LIMITS.words} words`);
  }

  nested<T>(work: () => T): T {
    checkDepth(++this.depth);
    const result = work();
    this.depth--;
    return result;
  }
}
