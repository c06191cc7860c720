import { join } from "node:path";
import { userConfigFolder } from "../clients/index.ts";
import type { Config } from "../project/config/config.ts";
import { Failure } from "../system/errors.ts";
import { readTextFile } from "../system/files.ts";
import { type Credential, findCredentials } from "../system/secrets.ts";
import { listOf, object, optional, text } from "../system/shape.ts";
import { printable } from "../system/wording.ts";

const PRIVACY_FILE = object({ patterns: optional(listOf(text)) });

export const PRIVACY_ADVICE = "Leave it out, or name the variable or vault that holds it.";

/** Undefined for a pattern that would match everything. The run is bounded, so that matching stays linear. */
function compile(pattern: string): RegExp | undefined {
  const pieces = pattern.split("*").filter(Boolean);
  if (!pieces.join("").trim()) return undefined;
  return new RegExp(`${pieces.map(RegExp.escape).join("\\S{0,500}?")}${pattern.endsWith("*") ? "\\S*" : ""}`, "g");
}

/** What must not be written to memory: credentials, and the user's own patterns. */
export class Privacy {
  /** Set when hardmode's `privacy.toml` is there and cannot be used. */
  readonly problem: string | undefined;
  readonly #patterns: { readonly kind: string; readonly pattern: RegExp }[] = [];

  constructor(config: Config) {
    this.#add(config.memory.privatePatterns, "memory.privatePatterns");
    const folder = userConfigFolder();
    const path = folder && join(folder, "memory", "privacy.toml");
    try {
      const parsed: unknown = Bun.TOML.parse((path && readTextFile(path)?.text) ?? "");
      if (PRIVACY_FILE.fits(parsed)) this.#add(parsed.patterns ?? [], "privacy.toml");
      else this.problem = `${path} is ignored: \`patterns\` must be a list of strings.`;
    } catch {
      // The parser's message could quote a private pattern.
      this.problem = `${path} is ignored: it cannot be read as TOML.`;
    }
  }

  #add(patterns: readonly string[], source: string): void {
    for (const [index, written] of patterns.entries()) {
      const pattern = compile(written);
      if (pattern) this.#patterns.push({ kind: `private pattern ${index + 1} of ${source}`, pattern });
    }
  }

  #find(content: string, credentialsOnly: boolean): Credential[] {
    const own = (credentialsOnly ? [] : this.#patterns).flatMap(({ kind, pattern }) =>
      Array.from(content.matchAll(pattern), (match) => ({ kind, offset: match.index, text: match[0] })),
    );
    return [...findCredentials(content).map((found) => ({ ...found, kind: `a credential (${found.kind})` })), ...own];
  }

  /** The kind and line of something private that `after` has and `before` lacks; never the text itself. */
  addedIn(after: string, before = "", credentialsOnly = false): string | undefined {
    const present = Map.groupBy(this.#find(before, credentialsOnly), (found) => found.text);
    const added = this.#find(after, credentialsOnly).find((found) => !present.get(found.text)?.pop());
    if (!added) return undefined;
    return after.includes("\n")
      ? `${added.kind} on line ${after.slice(0, added.offset).split("\n").length}`
      : added.kind;
  }

  /** For the commands that write memory. `what` names the text, such as `The checkpoint`. */
  require(what: string, content: string): void {
    const found = this.addedIn(printable(content));
    if (found) throw new Failure(`${what} holds ${found}, so nothing was written. ${PRIVACY_ADVICE}`);
  }
}
