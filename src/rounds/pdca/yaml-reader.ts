import { type Document, isAlias, isMap, isNode, isScalar, LineCounter, type Pair, parseDocument } from "yaml";
import { Failure } from "../../system/errors.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";
import type { LineFinding } from "../ledger/ledger.ts";

/** Walks a YAML file and collects what is wrong with it, by line. Every scalar is read as text, just as it was typed. */
export class YamlReader {
  readonly problems: LineFinding[] = [];
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(source: string) {
    // The parser knows neither a lone CR nor a pasted no-break space. Both swaps keep every offset.
    const plain = source.replace(/\r(?!\n)/g, "\n").replaceAll(":\u00A0", ": ");
    this.#document = parseDocument(plain, { lineCounter: this.#lines, schema: "failsafe", prettyErrors: false });
    for (const { pos, message } of this.#document.errors.slice(0, 1)) {
      this.problems.push({ line: this.#lines.linePos(pos[0]).line, message: `not valid YAML: ${oneLine(message)}` });
    }
  }

  /** The keys at the top of a file in format 1. */
  top(known: readonly string[]): Map<string, Pair> {
    if (this.problems.length > 0) return new Map();
    const pairs = this.mapping(this.#document.contents, "the file", ["version", ...known]);
    const version = this.text(pairs.get("version"));
    if (version && version !== "1")
      this.report(pairs.get("version")?.key, `version ${oneLine(version)} needs a newer fable`);
    return pairs;
  }

  report(node: unknown, message: string): undefined {
    this.problems.push({ line: this.#lines.linePos(isNode(node) ? (node.range?.[0] ?? 0) : 0).line || 1, message });
    return undefined;
  }

  /** Nothing at all is an empty mapping. With `known`, any other key is a problem. */
  mapping(node: unknown, owner: string, known?: readonly string[]): Map<string, Pair> {
    const pairs = new Map<string, Pair>();
    if (!isMap(node)) {
      if (node && !(isScalar(node) && !node.value)) this.report(node, `${owner} must hold "name: value" pairs`);
      return pairs;
    }
    for (const pair of node.items) {
      const key = String(pair.key);
      if (!known || known.includes(key)) pairs.set(key, pair);
      else
        this.report(
          pair.key,
          `unknown key "${oneLine(key)}" in ${owner}.${didYouMean(key, known) || ` Known keys: ${known.join(", ")}`}`,
        );
    }
    return pairs;
  }

  /** Undefined for a key that is absent or has no value. */
  text(pair: Pair | undefined): string | undefined {
    if (!pair?.value) return undefined;
    const node = isAlias(pair.value) ? pair.value.resolve(this.#document) : pair.value;
    if (!isScalar(node)) return this.report(pair.key, `${pair.key} must be one value; put it in quotes`);
    const value = String(node.value ?? "").trim();
    return /^(|~|null)$/.test(value) ? undefined : value;
  }
}

export function notUnderstood(path: string, problems: readonly LineFinding[]): Failure {
  const lines = problems.map(({ line, message }) => `${path}:${line}: ${message}`);
  return new Failure(`${path} was not understood, and is left as it is.\n${lines.join("\n")}`);
}
