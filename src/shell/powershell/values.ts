import { lastSeparator, unknownWord, type Word } from "../command.ts";
import type { Effort } from "../windows/effort.ts";
import type { Block } from "./syntax.ts";

/** One object in a pipeline or an array. */
export interface Item extends Word {
  readonly block?: Block;
  /** It stands for one of a listing's files at a time, as in a loop, and not for all of them at once. */
  readonly isEach?: boolean;
  /** A hash table's entries, by lower-case key. */
  readonly table?: ReadonlyMap<string, Value>;
}

export interface Value extends ReadonlyArray<Item> {
  /** Made by `@(…)`, and so an array even with one item: `+` adds to it, where it would lengthen a string. */
  readonly isArray?: boolean;
}

export function asArray(items: Value): Value {
  return Object.assign([...items], { isArray: true });
}

/** An unknown value that still remembers which command its ingredients came from. */
export function derivedFrom(ingredients: Value): Value {
  // After `-replace '\.ts$', '.js'` a path names another file than the one that was listed.
  if (ingredients.at(-1)?.text.startsWith(".")) return [unknownWord()];
  return [unknownWord(ingredients.find((item) => item.outputOf)?.outputOf)];
}

export function concatenate(items: Value, separator: string, effort: Effort): Word {
  effort.spendText(items.reduce((length, item) => length + item.text.length + separator.length, 0));
  const assumedEmpty = [...new Set(items.flatMap((item) => item.assumedEmpty ?? []))];
  return {
    text: items.map((item) => item.text).join(separator),
    unresolved: items.some((item) => item.unresolved) || undefined,
    assumedEmpty: assumedEmpty.length > 0 ? assumedEmpty : undefined,
    outputOf: items.find((item) => item.outputOf)?.outputOf,
  };
}

/** Gathers the values of several things, refusing before the result grows past the limit. */
export function collect<T>(things: readonly T[], effort: Effort, value: (thing: T, index: number) => Value): Value {
  const items: Item[] = [];
  things.forEach((thing, index) => {
    const more = value(thing, index);
    effort.step(more.length + 1);
    effort.checkItems(items.length + more.length);
    for (const item of more) items.push(item);
  });
  return items;
}

export function parentOf(path: Item): Item {
  if (path.unresolved) return unknownWord();
  const text = path.text.replace(/[\\/]$/, "");
  const cut = lastSeparator(text);
  const parent = text.slice(0, Math.max(cut, 0));
  return { ...path, text: cut >= 0 && /^(?:[a-z]:)?$/i.test(parent) ? `${parent}/` : parent };
}

export function leafOf(path: Item): Item {
  return { ...path, text: path.text.split(/[\\/]/).findLast(Boolean) ?? "" };
}
