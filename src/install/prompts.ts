import { join } from "node:path";
import { type Finding, warning } from "../clients/setup.ts";
import { isLink, readTextFile, statOf } from "../system/files.ts";
import { textDigest } from "../system/text-digest.ts";
import type { Site } from "./site.ts";

/** `outdated` is ours from another version, untouched. `foreign` was never ours, or is no longer a plain file. */
export type PromptState = "missing" | "current" | "outdated" | "edited" | "foreign";

/** `shipped` is this version's content, and `recorded` the digests of what an install wrote there. */
export function promptState(
  folder: string,
  name: string,
  shipped: string | undefined,
  recorded: readonly string[] = [],
): PromptState {
  const path = join(folder, name);
  const stats = statOf(path);
  if (!stats?.isFile()) return stats || isLink(path) ? "foreign" : "missing";
  const found = textDigest(readTextFile(path)?.text ?? "");
  if (shipped !== undefined && found === textDigest(shipped)) return "current";
  // Writing through a link would change a file somewhere else.
  if (isLink(path)) return "foreign";
  if (recorded.includes(found)) return "outdated";
  return recorded.length > 0 ? "edited" : "foreign";
}

export function doubledDoctrine({ root, setup: { doctrine } }: Pick<Site, "root" | "setup">): Finding[] {
  const sources = doctrine?.sources(root) ?? [];
  if (!doctrine || sources.length < 2) return [];
  return [
    warning(`The doctrine loads twice: from ${sources.join(" and ")}.`, doctrine.howToExclude(sources.slice(0, -1))),
  ];
}
