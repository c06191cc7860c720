import { join } from "node:path";
import { type Finding, warning } from "../clients/setup.ts";
import { asProjectPrompt, biomeExemptions, mayLintScripts, wordsOf } from "../project/layout.ts";
import { isLink, readTextFile, statOf } from "../system/files.ts";
import { textDigest } from "../system/text-digest.ts";
import { commandFor, hasManifest, type Site, sitesFor } from "./site.ts";

/** `outdated` is ours from another version, untouched. `foreign` was never ours, or is no longer a plain file. */
export type PromptState = "missing" | "current" | "outdated" | "edited" | "foreign";

/** `promptDigest` of each prompt of 0.1.0, whose manifests know only the exact text. */
const FIRST_RELEASE = `
  164a6978bd5de891 19dfc5576e63b7f1 35962a841f0c0c40 36d313b11b28ca38 4b4465887181fa1c 626c55da24ce59b1
  62a47ff1fbe07e9f 69ca1967afa0c4da 6b111d65e68ed867 78404fe9b6d97e9b 802ab36202bbcab8 82ce5a1575d7926a
  9284f7425aa7138e 9818b97017550d80 a03ca5f25da04951 a1237f8d0a45c91a a2657f54ffa7086e b831855084c1bd98
  bbcf20563f08b87c bc7aab9f2d63864d bce3569a31fb62ea bd37a4891029619b c65fb66fe7f6ccf2 ca81462b02bce38f
  cd80beb416ed8f98 cefe464cd5d61352 e936fe47a354e197 ea27fccfae424f77 fa115713dd9aadb7`;

/** The same after a formatter has rewritten the file. */
export function promptDigest(text: string): string {
  return textDigest(wordsOf(text));
}

/** A workflow ends in a `return` outside any function, which no linter parses and no comment excuses. */
export function omitsWorkflows({ scope, root }: Site): boolean {
  return scope !== "user" && mayLintScripts(root);
}

/**
 * Content by path in the site's folder. A project gets no rule file, which would load beside each teammate's own:
 * the `plugin-doctrine` rule gives the doctrine to a session that has none.
 */
export function promptsFor(
  site: Site,
  { style, hooksOnly }: { style: boolean; hooksOnly?: boolean },
): Map<string, string> {
  const { scope, setup, layout } = site;
  if (hooksOnly) return new Map();
  if (scope === "user") return setup.prompts(style);
  const prompts = [...setup.prompts(style)].filter(([name]) => name !== setup.doctrine?.rule);
  const prose = prompts.filter(([name]) => name.endsWith(".md"));
  const folders = prose.map(([name]) => name.slice(0, name.indexOf("/")));
  return new Map([
    ...(omitsWorkflows(site) ? [] : prompts),
    ...prose.map(([name, text]) => [name, asProjectPrompt(text, site.root).replaceAll("\n", layout.lineEnd)] as const),
    ...biomeExemptions(site.root, folders),
  ]);
}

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
  const text = readTextFile(path)?.text ?? "";
  const found = promptDigest(text);
  if (shipped !== undefined && found === promptDigest(shipped)) return "current";
  // Writing through a link would change a file somewhere else.
  if (isLink(path)) return "foreign";
  if (recorded.includes(found) || recorded.includes(textDigest(text)) || FIRST_RELEASE.includes(found))
    return "outdated";
  return recorded.length > 0 ? "edited" : "foreign";
}

export function doubledDoctrine({ root, client, setup }: Pick<Site, "root" | "client" | "setup">): Finding[] {
  const { doctrine } = setup;
  const sources = doctrine?.sources(root) ?? [];
  if (!doctrine || sources.length < 2) return [];
  const steps = sitesFor(root, client)
    .filter((site) => site.scope !== "user" && hasManifest(site))
    .map((site) => commandFor(site, statOf(join(site.folder, doctrine.style.file)) ? "install --no-style" : "install"));
  const fix = steps.length > 0 ? `Run ${steps.join(" and ")}.` : "Delete one of them.";
  return [warning(`The doctrine loads twice: from ${sources.join(" and ")}.`, fix)];
}
