import type { Deletion } from "../../programs/effect.ts";
import { type Command, UNKNOWN, type Word } from "../../shell/command.ts";
import { isAbsolutePath, nameOf, parentPath, pathOf, tidyPath } from "../../shell/paths.ts";
import type { Objection } from "../objections.ts";
import type { DiskState } from "./disk-state.ts";
import { objectionToPlace } from "./places.ts";

/** Asked for one of their own folders, these always name one. */
const TOOL_WITH_FOLDERS = /^(npm|pnpm|yarn|bun|go|brew|pip3?|poetry|uv|composer|gem|conda)$/;

const SEARCHES_EVERYWHERE: Objection = {
  rule: "guard-loss",
  what: "delete matching files anywhere on the drive",
  instead: "Start the search in the folder that you mean, and look at what it finds first.",
};

/** Whether a pattern takes all of a folder, or all of its dot files. */
export function meansEverything(pattern: string): boolean {
  return /^(\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*)$/.test(pattern);
}

/** The objection that follows from a deletion's path as it is spelled, before any pattern is matched. */
export function byName(
  { target, recursive, search }: Deletion,
  path: string,
  command: Command,
  disk: DiskState,
): Objection | undefined {
  if (search) {
    if (search.selective) return path === parentPath(path) ? SEARCHES_EVERYWHERE : undefined;
    // What a search takes from the project shows when it is run, and one through /var/log is how old logs are cleared.
    const isJudgedLater = path === "/var/log" || (command.place === "local" && path === disk.projectRoot);
    return isJudgedLater ? undefined : objectionToPlace(path, "contents", command, disk);
  }
  let folder = path;
  while (target.glob && meansEverything(nameOf(folder))) folder = parentPath(folder);
  if (folder !== path) return objectionToPlace(folder, "contents", command, disk);
  const asTree = recursive ? objectionToPlace(path, "tree", command, disk) : undefined;
  return asTree ?? objectionToPlace(path, "file", command, disk);
}

/** A target that cannot be known passes, unless what is written around the unknown part is a catastrophe. */
export function aroundUnknown(deletion: Deletion, command: Command, disk: DiskState): Objection | undefined {
  const { target } = deletion;
  const catastropheAt = (path: string | undefined): Objection | undefined => {
    const objection = path === undefined ? undefined : byName(deletion, path, command, disk);
    return objection?.rule === "guard-catastrophe" ? objection : undefined;
  };
  // The unknown part stands in as a name, which is enough to see `/home/$(whoami)` and `$(…)/.git`.
  const asWritten = catastropheAt(
    pathOf(target, { ...command, cwd: command.cwd ?? `/${UNKNOWN}/${UNKNOWN}/${UNKNOWN}` }),
  );
  if (asWritten && !target.text.endsWith("..")) return asWritten;

  const rest = target.text.replaceAll(UNKNOWN, "");
  if (!target.mayBeEmpty || !isAbsolutePath(rest) || TOOL_WITH_FOLDERS.test(target.outputOf?.program ?? ""))
    return undefined;
  // After a substitution, `/bin` is a subfolder like any other, and only the bare root is a danger.
  if (target.text.startsWith(UNKNOWN) && !/^\/\*?$/.test(rest)) return undefined;
  const whenEmpty = catastropheAt(tidyPath(rest));
  const instead =
    'Put the substitution in a variable, and write `"${name:?}"` so that an empty value stops the command.';
  return whenEmpty && { rule: "guard-loss", what: `${whenEmpty.what}, if the substitution comes out empty`, instead };
}

/** The variable may well be set where the command runs, so the user gets to decide. */
export function withEmptyVariable(objection: Objection, target: Word, command: Command): Objection {
  const [name] = target.assumedEmpty ?? (isAbsolutePath(target.text) ? [] : (command.cwdAssumedEmpty ?? []));
  if (name === undefined) return objection;
  const guarded = command.dialect === "bash" ? `, or write \`\${${name}:?}\` so that an empty value stops it` : "";
  return {
    rule: "guard-loss",
    what: `${objection.what}, because nothing sets the variable ${name}`,
    instead: `Set it in the same command${guarded}.`,
  };
}
