import type { StoredReceipt } from "../checks/receipts/receipt.ts";

/** Source that only its own runtime puts to work. C, C++ and Rust are absent, as any program may load them. */
const LANGUAGES = [
  /\.py$/,
  /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  /\.rb$/,
  /\.php$/,
  /\.go$/,
  /\.(?:java|kt|scala|groovy)$/,
  /\.cs$/,
  /\.swift$/,
  /\.exs?$/,
  /\.dart$/,
];

function languageOf(path: string): RegExp | undefined {
  return LANGUAGES.find((language) => language.test(path));
}

/**
 * Whether a check may have put a file to work. A program can load more than its imports show, and a shell script can
 * start anything, so only source in a language that the program nowhere reaches is ruled out.
 */
export function mayReach({ kind, targets }: StoredReceipt, path: string): boolean {
  const language = languageOf(path);
  if (kind !== "run" || !language || !languageOf(targets[0] ?? "")) return true;
  return targets.some((target) => language.test(target));
}
