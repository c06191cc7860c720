import { isEnvFile, type Rewrite, type Step } from "../../programs/effect.ts";
import { type Command, UNKNOWN } from "../../shell/command.ts";
import { nameOf, parentPath, pathOf, repositoryRoot, resolved } from "../../shell/paths.ts";
import { folderEntries, readTextFile, statOf } from "../../system/files.ts";
import { listed } from "../../system/wording.ts";
import type { Objection } from "../objections.ts";
import type { DiskState } from "./disk-state.ts";
import { isThrowawayFile } from "./disposable.ts";
import { worthKeeping } from "./losses.ts";
import { TooSlow } from "./repository.ts";

const LARGEST_FILE = 256 * 1024;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([a-z_][\w.]*)[ \t]*=(?!=)(.*)/gim;

type Variables = ReadonlyMap<string, string>;

/**
 * A copy or a `>` must not drop the settings of an ignored `.env`, which nobody would notice until they are needed.
 * Where the new content is not known, or the line has looked at the file first, the write is taken as meant.
 */
export function judgeEnvFile({ target }: Rewrite, command: Command, disk: DiskState): Objection[] {
  if (disk.isOutOfTime) throw new TooSlow();
  const path = pathOf(target, command);
  // The reader of cmd leaves out `if not exist`.
  if (path === undefined || command.place !== "local" || command.dialect === "cmd") return [];
  const before = variablesInFile(path);
  if (!before || wasLookedAt(path, command, disk.steps)) return [];
  const kept = keptBy(path, command, disk);
  const dropped = [...before].filter(([name, value]) => value !== "" && kept?.(name, value) === false);
  const file = resolved(path);
  const root = repositoryRoot(file);
  if (dropped.length === 0 || root === undefined || disk.isTemporary(file)) return [];

  const repository = disk.repository(root);
  const unsaved = repository.unsaved({ cwd: parentPath(file), pathspecs: [`:(literal)${nameOf(file)}`] }, true) ?? [];
  const ignored = unsaved.filter((each) => each.state === "ignored" && each.path === file);
  const lost = worthKeeping(ignored, repository, disk).map(({ shown }) => shown);
  const names = dropped.map(([name]) => name);
  const what = `overwrite ${listed(names)}, whose ${names.length > 1 ? "values are" : "value is"} kept nowhere else`;
  const instead = "Add to the file with `>>`, edit the lines that you mean, or copy it to `.env.bak` first.";
  return lost.length > 0 ? [{ rule: "guard-loss", what, lost, instead }] : [];
}

/** As in `[ -f .env ] || cp .env.example .env`. */
function wasLookedAt(path: string, writer: Command, steps: readonly Step[]): boolean {
  for (const { command, effects } of steps) {
    if (command === writer) break;
    const replaced = effects.flatMap((effect) => (effect.kind === "write" && effect.replaces ? effect.target : []));
    if (command.args.some((word) => pathOf(word, command) === path && !replaced.includes(word))) return true;
  }
  return false;
}

/** Whether a setting outlives all that the line writes to the file. Undefined if that cannot be told. */
function keptBy(
  path: string,
  writer: Command,
  disk: DiskState,
): ((name: string, value: string) => boolean) | undefined {
  const folder = parentPath(path);
  const neighbours = folderEntries(folder).filter((name) => isEnvFile(name) && name !== nameOf(path));
  const copies = neighbours.map((name) => variablesInFile(`${folder}/${name}`));
  const written: Variables[] = [];
  for (const { command, effects } of disk.steps) {
    for (const effect of effects) {
      if (effect.kind !== "write" || pathOf(effect.target, command) !== path) continue;
      const { content } = effect;
      if (typeof content === "string" && !content.trimStart().startsWith(UNKNOWN)) {
        written.push(variablesIn(content));
        continue;
      }
      const source = typeof content === "object" ? pathOf(content, command) : undefined;
      const settings = source === undefined ? undefined : variablesInFile(source);
      // In `cp .env.example .env || echo … > .env`, a missing template is why the writer runs.
      if (source && !settings && writer.afterFailure && command !== writer) continue;
      // A backup is being put back, or a version that the session has prepared.
      if (!source || !settings || isThrowawayFile(nameOf(source)) || disk.session.created(source)) return undefined;
      copies.push(settings);
    }
  }
  // Whoever spells a name out means to give it that value. A template that is copied only has a placeholder.
  return (name, value) => written.some((each) => each.has(name)) || copies.some((each) => each?.get(name) === value);
}

function variablesInFile(path: string): Variables | undefined {
  try {
    const file = (statOf(path)?.size ?? 0) > LARGEST_FILE ? undefined : readTextFile(path);
    return file && variablesIn(file.text);
  } catch {
    // A folder, a pipe or a file that may not be read must not keep the rest of the line from being judged.
    return undefined;
  }
}

function variablesIn(text: string): Variables {
  const matches = [...text.matchAll(ASSIGNMENT)];
  return new Map(matches.map(([, name = "", value = ""]) => [name, value.trim().replace(/^["']|["']$/g, "")]));
}
