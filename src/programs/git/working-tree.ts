import { type Command, literal, texts, type Word } from "../../shell/command.ts";
import { readGitCall } from "../../shell/git-call.ts";
import { type Options, readOptions } from "../../shell/options.ts";
import { resolvePath } from "../../shell/paths.ts";
import { readTarCall } from "../archives.ts";
import type { GitChange } from "../effect.ts";
import { newRefs, REWRITE } from "./history.ts";

const DISCARD_EVERYTHING: GitChange = { kind: "discard", pathspecs: [], changes: "all" };

export function reset(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  // git accepts any unambiguous start of a long option.
  if (options.has("--hard", "--har", "--ha")) return [DISCARD_EVERYTHING, REWRITE];
  if (options.has("--merge")) return [{ kind: "discard", pathspecs: [], changes: "staged" }, REWRITE];
  return options.beforeSeparator === undefined && options.operands.length > 0 ? [REWRITE] : [];
}

export function checkout(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, { valued: "-b -B --orphan" });
  const { operands, beforeSeparator } = options;
  if (options.has("-p", "--patch")) return [];
  if (beforeSeparator !== undefined && operands.length > beforeSeparator) {
    return [
      {
        kind: "discard",
        pathspecs: operands.slice(beforeSeparator),
        changes: beforeSeparator > 0 ? "all" : "unstaged",
      },
    ];
  }
  const [first] = operands;
  const switches =
    !first || beforeSeparator !== undefined || options.has("-b", "-B", "--orphan", "--detach", "-t", "--track");
  if (!switches && operands.length > 1) return [{ kind: "discard", pathspecs: operands, changes: "all" }];
  const namesAFile = !switches && /^\.|\.[a-z]+$|\/$/.test(first.text);
  if (options.has("-f", "--force") && !namesAFile) return [DISCARD_EVERYTHING, ...switching(options)];
  if (switches) return switching(options);
  const discard: GitChange = { kind: "discard", pathspecs: operands, changes: "unstaged", unlessRevision: first };
  return namesAFile ? [discard] : [discard, ...switching(options)];
}

export function restore(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, { valued: "-s --source" });
  const staged = options.has("-S", "--staged");
  if (options.has("-p", "--patch") || options.operands.length === 0) return [];
  if (staged && !options.has("-W", "--worktree")) return [];
  return [{ kind: "discard", pathspecs: options.operands, changes: staged ? "all" : "unstaged" }];
}

export function switchBranch(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, { valued: "-c -C --orphan" });
  const changes = options.has("-f", "--force", "--discard-changes") ? [DISCARD_EVERYTHING] : [];
  if (options.has("--orphan")) changes.push({ kind: "remove-tracked", pathspecs: [literal(":/")] });
  return [...changes, ...switching(options)];
}

function switching({ operands: [to], has, values }: Options): GitChange[] {
  const changes: GitChange[] = to ? [{ kind: "move-head", to }] : [];
  if (has("-B", "-C")) changes.push(REWRITE);
  if (has("-b", "-c")) changes.push({ kind: "keep-commits", revisions: [literal("HEAD")] });
  return [...changes, ...newRefs("heads", values("-b", "-B", "-c", "-C", "--orphan"))];
}

export function clean(args: readonly Word[], command: Command): GitChange[] {
  const options = readOptions(args, { valued: "-e --exclude" });
  const isForced = options.has("-f", "--force") || /requireforce=false/i.test(texts(command.args).join());
  if (!isForced || options.has("-n", "--dry-run", "-i", "--interactive")) return [];
  const forcedTwice = /f.*f/.test(
    texts(args)
      .filter((arg) => /^-[dfqxX]+$/.test(arg))
      .join(""),
  );
  const flags = [
    ...["-d", "-x", "-X"].filter((flag) => options.has(flag)),
    ...(forcedTwice ? ["-ff"] : []),
    ...options.values("-e", "--exclude").map(({ text }) => `--exclude=${text}`),
  ];
  return [{ kind: "clean", flags, pathspecs: options.operands }];
}

/** Without force, git itself refuses to remove a changed file. */
export function remove(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  if (options.has("--cached", "-n", "--dry-run") || options.operands.length === 0) return [];
  const pathspecs = options.operands;
  const removal: GitChange = { kind: "remove-tracked", pathspecs };
  return options.has("-f", "--force") ? [{ kind: "discard", pathspecs, changes: "all" }, removal] : [removal];
}

export function checkoutIndex(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  if (!options.has("-f", "--force") || options.has("--prefix")) return [];
  return [{ kind: "discard", pathspecs: options.operands, changes: "unstaged" }];
}

export function readTree(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  return options.has("--reset") && options.has("-u") ? [DISCARD_EVERYTHING] : [];
}

/** `git diff` piped to `git apply -R` or `patch -R` is `git restore` by another name. */
export function apply(args: readonly Word[], { pipedFrom }: Command): GitChange[] {
  const options = readOptions(args);
  const source = pipedFrom?.program === "git" ? readGitCall(pipedFrom) : undefined;
  if (
    source?.subcommand !== "diff" ||
    !options.has("-R", "--reverse") ||
    options.has("--check", "--cached", "--dry-run")
  )
    return [];
  const pathspecs = readOptions(source.args).operands.filter(({ text }) => text !== "HEAD");
  return [{ kind: "discard", pathspecs, changes: "unstaged" }];
}

/** So is `git archive | tar -x`, where it unpacks in the folder that it packed. */
export function unpack(args: readonly Word[], { pipedFrom, cwd }: Command): GitChange[] {
  const source = pipedFrom?.program === "git" && pipedFrom.cwd === cwd ? readGitCall(pipedFrom) : undefined;
  if (source?.subcommand !== "archive" || source.directory.length > 0) return [];
  const archive = readOptions(source.args, { valued: "--format --prefix --remote" });
  const tar = readTarCall(args);
  const goesElsewhere =
    archive.has("--prefix", "--remote") ||
    tar.has("-O", "--to-stdout", "--strip-components", "--one-top-level") ||
    tar.values("-C", "--directory").some(({ text }) => resolvePath(cwd, text) !== cwd);
  if (!tar.has("-x", "--extract") || goesElsewhere || tar.has("-k", "--keep-old-files", "--skip-old-files")) return [];
  const named = [tar.operands, archive.operands.slice(1)].find((paths) => paths.length > 0);
  return [{ kind: "discard", pathspecs: named ?? [literal(".")], changes: "unstaged" }];
}

/** A patch written to a file keeps the changes as a stash would. */
export function diff(args: readonly Word[], { redirects }: Command): GitChange[] {
  const isKept = redirects.some(({ mode, target }) => mode === "write" && !target.text.startsWith("/dev/"));
  const words = args.filter(({ text }) => !/^(HEAD|--binary|--no-color)$/.test(text));
  const pathspecs = words[0]?.text === "--" ? words.slice(1) : words;
  // Any other option, or a range of commits, makes a patch of something else.
  const isOfChanges = pathspecs.every(({ text }) => !/^-|\w\.\./.test(text));
  return isKept && isOfChanges ? [{ kind: "save", into: "patch", pathspecs, upTo: "unstaged" }] : [];
}

export function add(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  if (options.has("-n", "--dry-run", "-p", "--patch", "-N")) return [];
  return [{ kind: "stage", pathspecs: options.operands, untracked: !options.has("-u", "--update") }];
}

export function commit(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, {
    valued: "-m --message -F --file -C -c --author --date --fixup --squash --trailer",
  });
  if (options.has("--dry-run")) return [];
  const upTo = options.has("-a", "--all") || options.operands.length > 0 ? "unstaged" : "staged";
  return [
    { kind: "save", into: "commit", pathspecs: options.operands, upTo },
    ...(options.has("--amend") ? [REWRITE] : []),
  ];
}

export function stash(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, { valued: "-m --message" });
  const named = options.beforeSeparator === 0 ? undefined : options.operands[0]?.text;
  const rest = options.operands.slice(named === undefined ? 0 : 1);
  const entry = (rest[0]?.text ?? "0").replace(/^\d+$/, "stash@{$&}");
  if (named === "clear") return [{ kind: "drop-stash", stash: undefined }];
  if (named === "drop") return [{ kind: "drop-stash", stash: rest[0]?.unresolved ? undefined : entry }];
  if (named === "apply" || named === "pop") return [{ kind: "apply-stash", stash: entry, pops: named === "pop" }];
  if ((named !== undefined && named !== "push" && named !== "save") || options.has("-p", "--patch")) return [];
  const tracked = options.has("-S", "--staged") ? "staged" : "unstaged";
  const upTo = options.has("-a", "--all")
    ? "ignored"
    : options.has("-u", "--include-untracked")
      ? "untracked"
      : tracked;
  return [{ kind: "save", into: "stash", pathspecs: named === "save" ? [] : rest, upTo }];
}

export function worktree(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, { valued: "-b -B" });
  const [action, path] = options.operands;
  if (action?.text === "add") return newRefs("heads", options.values("-b", "-B"));
  return action?.text === "remove" && path
    ? [{ kind: "remove-worktree", worktree: path, isForced: options.has("-f", "--force") }]
    : [];
}

export function submodule(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  const [action, ...paths] = options.operands;
  if (!options.has("-f", "--force")) return [];
  if (action?.text === "update") return [{ kind: "reset-submodules", pathspecs: paths }];
  if (action?.text !== "deinit") return [];
  return paths.map((path) => ({ kind: "remove-worktree", worktree: path, isForced: true }));
}
