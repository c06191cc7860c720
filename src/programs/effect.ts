import type { Command, Word } from "../shell/command.ts";

/** What a command would do, before anyone has looked at the disk. Paths are relative to the command's folder. */
export type Effect = Deletion | Overwrite | Rewrite | Copy | GitEffect | Harm | Making;

export interface Deletion {
  readonly kind: "delete";
  readonly target: Word;
  /** Whether a folder goes with everything in it. Otherwise only files go. */
  readonly recursive: boolean;
  /** The target is then only where a search starts, and what the search finds is deleted. */
  readonly search?: Search;
}

export interface Search {
  /** Depth 0 is the target itself. */
  readonly minDepth: number;
  readonly maxDepth: number;
  /** Whether it picks by name, age or the like. One that does not, such as `find / -type f`, wipes the target. */
  readonly selective: boolean;
  /** A program such as `grep` has the last word, so it may take any of what `finds` accepts, or none. */
  readonly isInDoubt?: boolean;
  finds(entry: Entry): boolean;
  /** Folders that it does not enter. */
  skips?(entry: Entry): boolean;
}

export interface Entry {
  readonly name: string;
  /** From the target, with `/` between folders; empty for the target itself. */
  readonly relative: string;
  readonly absolute: string;
  readonly isFolder: boolean;
}

/** A file's content is replaced by nothing, by noise or by an old version. */
export interface Overwrite {
  readonly kind: "overwrite";
  readonly target: Word;
  /** By a version from git. */
  readonly reverts?: boolean;
  /** By what a command prints, which is nothing. Others in its group may print to the same `>`. */
  readonly printsNothing?: boolean;
}

/** A file gets new content, or moves. That is ordinary work, but for a device, fable's own settings and `.env`. */
export interface Rewrite {
  readonly kind: "write";
  readonly target: Word;
  readonly movesAway?: boolean;
  /** What it held before is gone. */
  readonly replaces?: boolean;
  /** The text that it gets, or the file that it becomes a copy of, where that is known. */
  readonly content?: string | Word;
  /** The text that an editing script may put in. */
  readonly inserts?: string;
}

/** A file or folder is copied elsewhere, so that a later command cannot lose it. */
export interface Copy {
  readonly kind: "copy";
  readonly target: Word;
  readonly to: Word;
  /** It is then the only copy. */
  readonly moves: boolean;
  /** Otherwise folders are left out. */
  readonly recursive: boolean;
}

/** Harm that needs no look at the disk: to the machine, or to something that lives elsewhere. */
export interface Harm {
  readonly kind: "harm";
  readonly area: "machine" | "database" | "infrastructure" | "download" | "history" | "settings";
  /** Always denied, as for a wiped disk. Without it the user can let the command through. */
  readonly catastrophe?: boolean;
  /** Finishes the sentence "This would …", without a full stop: `drop the database shop`. */
  readonly what: string;
  /** A safe way on, as a whole sentence. */
  readonly instead: string;
  /** It is no harm if the session has made or dumped one of these things. */
  readonly sparedBy?: readonly string[];
  /** Nor if the session has made this file, which holds all the data. */
  readonly file?: Word;
}

/** Something is made or dumped, so that the session may remove it. */
interface Making {
  readonly kind: "make" | "dump";
  /** Such as `the volume cache`. */
  readonly thing: string;
}

/** Without pathspecs, a change reaches the whole working tree. */
export type GitChange =
  | {
      readonly kind: "discard";
      readonly pathspecs: readonly Word[];
      readonly changes: "unstaged" | "staged" | "all";
      /** Undefined leaves it to `submodule.recurse`. */
      readonly inSubmodules?: boolean;
      /** `git checkout x` switches branches instead if `x` names a commit. */
      readonly unlessRevision?: Word;
    }
  | { readonly kind: "remove-tracked" | "reset-submodules"; readonly pathspecs: readonly Word[] }
  | { readonly kind: "clean"; readonly flags: readonly string[]; readonly pathspecs: readonly Word[] }
  | { readonly kind: "stage"; readonly pathspecs: readonly Word[]; readonly untracked: boolean }
  | {
      readonly kind: "save";
      readonly into: "commit" | "stash" | "patch";
      readonly pathspecs: readonly Word[];
      /** Each takes in those before it. */
      readonly upTo: "staged" | "unstaged" | "untracked" | "ignored";
    }
  | { readonly kind: "apply-stash"; readonly stash: string; readonly pops: boolean }
  | { readonly kind: "make-ref"; readonly ref: string }
  | { readonly kind: "drop-stash"; readonly stash: string | undefined }
  | { readonly kind: "move-head"; readonly to: Word }
  | { readonly kind: "keep-commits"; readonly revisions: readonly Word[] }
  | { readonly kind: "delete-branches"; readonly branches: readonly Word[] }
  | { readonly kind: "delete-remote-branch"; readonly remote: string; readonly branch: Word }
  | { readonly kind: "remove-worktree"; readonly worktree: Word; readonly isForced: boolean }
  | { readonly kind: "rewrite-history" };

/** `directory` holds the values of git's `-C` options, in order. */
export type GitEffect = GitChange & { readonly directory: readonly Word[] };

/** A command with all that it would do. */
export interface Step {
  readonly command: Command;
  readonly effects: readonly Effect[];
  /** The script file that holds it, and whether it is sure to run when the script does. */
  readonly script?: { readonly name: string; readonly isSure: boolean };
}

export function deletions(targets: readonly Word[], recursive: boolean): Deletion[] {
  return targets.map((target) => ({ kind: "delete", target, recursive }));
}

export function writes(kind: "write" | "overwrite", targets: readonly Word[]): Effect[] {
  return targets.map((target) => ({ kind, target }));
}

/** What a move does to its sources. */
export function departures(sources: readonly Word[]): Rewrite[] {
  return sources.map((target) => ({ kind: "write", target, movesAway: true }));
}

/** As an append or a move does not. */
export function changesContent({ replaces, inserts }: Rewrite): boolean {
  return replaces === true || inserts !== undefined;
}

/** `.env`, `.env.local`, `.envrc` and `prod.env`. */
export function isEnvFile(path: string): boolean {
  return /\.env(rc|\.[\w.-]{1,40})?$/.test(path);
}
