import type { Command, Word } from "../shell/command.ts";

/** What a command would do, before anyone has looked at the disk. Paths are relative to the command's folder. */
export type Effect = Deletion | Overwrite | Rewrite | GitEffect | Harm;

/** One entry per program: a command in, its effects out. It never touches the disk, and a dry run has no effects. */
export interface Program {
  /** Compared with `Command.program`. */
  readonly names: readonly string[] | RegExp;
  effects(command: Command): readonly Effect[];
}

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
}

/** A file gets new content, or moves. That is ordinary work unless the file is a device or fable's own settings. */
export interface Rewrite {
  readonly kind: "write";
  readonly target: Word;
}

/** Harm that needs no weighing: to the machine, or to something that lives elsewhere. */
export interface Harm {
  readonly kind: "harm";
  readonly area: "machine" | "database" | "infrastructure" | "download" | "history" | "settings";
  /** Always denied, as for a wiped disk. Without it the user can let the command through. */
  readonly catastrophe?: boolean;
  /** Finishes the sentence "This would …", without a full stop: `drop the database shop`. */
  readonly what: string;
  /** A safe way on, as a whole sentence. */
  readonly instead: string;
}

/** Which files of a working tree an effect reaches. */
export interface Reach {
  readonly pathspecs: readonly Word[];
  readonly changes: "none" | "unstaged" | "all";
  readonly untracked: boolean;
  readonly ignored: boolean;
}

export type GitChange =
  | ({ readonly kind: "discard" } & Reach)
  | ({ readonly kind: "save" } & Reach)
  | { readonly kind: "clean"; readonly flags: readonly string[]; readonly pathspecs: readonly Word[] }
  | { readonly kind: "drop-stash"; readonly stash: string | undefined }
  | { readonly kind: "delete-branch"; readonly branch: Word }
  | { readonly kind: "remove-worktree"; readonly worktree: Word }
  | { readonly kind: "rewrite-history" };

/** `directory` holds the values of git's `-C` options, in order. */
export type GitEffect = GitChange & { readonly directory: readonly Word[] };
