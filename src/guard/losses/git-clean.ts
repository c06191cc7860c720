import type { Effect } from "../../programs/effect.ts";
import type { Command } from "../../shell/command.ts";
import { nameOf, pathOf, resolved, resolvePath } from "../../shell/paths.ts";
import { nulFields } from "../../system/git.ts";
import type { DiskState, Site } from "./disk-state.ts";
import { type Loss, lossesAt } from "./losses.ts";
import type { Unsaved } from "./repository.ts";

/** git's own dry run says what goes. */
export function cleaned(flags: readonly string[], pathspecs: readonly string[], site: Site): Loss[] {
  const { repository, cwd, disk } = site;
  // The dry run cannot list the copies that are yet to be made, and those go too unless they are added first.
  if (repository.preparations.length === 0) {
    for (const place of pathspecs.length > 0 ? pathspecs : ["."]) disk.copies.forgetIn(resolvePath(cwd, place) ?? cwd);
  }
  const paths = repository
    .lines(["clean", "--dry-run", ...flags, "--", ...pathspecs], cwd)
    .flatMap((line) => /^Would remove (.*)/.exec(line)?.[1] ?? [])
    .flatMap((path) => resolvePath(cwd, unquoted(path)) ?? []);
  // What an earlier `git add` takes into the index is no longer git clean's to remove.
  const { preparations } = repository;
  repository.preparations = preparations.map((step) =>
    step.action === "stage" ? { ...step, action: "commit" } : step,
  );
  const lost = lossesAt([...paths, ...noLongerIgnored(pathspecs, site)], disk, true);
  repository.preparations = preparations;
  return lost;
}

function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\(.)/g, (_escape, letter: string) => ({ n: "\n", t: "\t", r: "\r" })[letter] ?? letter);
}

/** What the dry run passes over, but an earlier command takes out of `.gitignore`. */
function noLongerIgnored(pathspecs: readonly string[], { repository, cwd, disk }: Site): string[] {
  if (disk.ignoreFiles.size === 0) return [];
  const files = repository.unsaved({ cwd, pathspecs: pathspecs.length > 0 ? pathspecs : ["."] }, true) ?? [];
  const ignored = files
    .filter(({ state }) => state === "ignored")
    .map(({ path }) => `./${path.slice(repository.root.length + 1)}\0`);
  const fields = nulFields(
    repository.ask(["check-ignore", "-v", "-z", "--stdin"], repository.root, ignored.join("")) ?? "",
  );
  const exposed: string[] = [];
  for (let at = 0; at < fields.length; at += 4) {
    const [source, , pattern = "", path = ""] = fields.slice(at, at + 4);
    const lines = disk.ignoreFiles.get(`${repository.root}/${source}`)?.split("\n");
    if (lines && !lines.some((line) => line.trim() === pattern))
      exposed.push(resolvePath(repository.root, path) ?? path);
  }
  return exposed;
}

export function isCleanAhead({ steps }: DiskState): boolean {
  return steps.some(({ effects }) => effects.some(({ kind }) => kind === "clean"));
}

/** For files that a stash or a discard takes back to the last commit. */
export function noteRevertedIgnoreFiles(files: readonly Unsaved[], { repository, disk }: Site): void {
  for (const { path } of files.filter((file) => nameOf(file.path) === ".gitignore")) {
    disk.ignoreFiles.set(
      path,
      repository.ask(["cat-file", "blob", `HEAD:${path.slice(repository.root.length + 1)}`]) ?? "",
    );
  }
}

export function noteIgnoreFile(effect: Effect, command: Command, disk: DiskState): void {
  if (effect.kind !== "delete" && effect.kind !== "overwrite" && effect.kind !== "write") return;
  const path = nameOf(effect.target.text) === ".gitignore" ? pathOf(effect.target, command) : undefined;
  const text = effect.kind !== "write" || effect.movesAway ? "" : effect.replaces && effect.content;
  if (path !== undefined && typeof text === "string") disk.ignoreFiles.set(resolved(path), text);
}
