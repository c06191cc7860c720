import { literal, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import type { GitChange, Harm } from "../effect.ts";

export const REWRITE: GitChange = { kind: "rewrite-history" };

function harm(what: string, instead: string): Harm {
  return { kind: "harm", area: "history", what, instead };
}

export function newRefs(kind: "heads" | "tags", names: readonly Word[]): GitChange[] {
  return names.map(({ text }) => ({ kind: "make-ref", ref: `refs/${kind}/${text}` }));
}

export function push(args: readonly Word[]): (GitChange | Harm)[] {
  const options = readOptions(args, { valued: "-o --push-option --repo --receive-pack" });
  if (options.has("-n", "--dry-run")) return [];
  const [first, ...refspecs] = options.operands;
  const remote = first?.text ?? "the remote";
  if (options.has("--mirror", "--prune")) {
    return [
      harm(`delete every branch on ${remote} that this clone lacks`, "Push the branches that you mean, by name."),
    ];
  }
  // Both `--force` and a leading plus switch a lease off.
  if (options.has("-f", "--force") || refspecs.some(({ text }) => text.startsWith("+"))) {
    const instead = "Use `git push --force-with-lease`, which stops if someone else has pushed.";
    return [harm(`overwrite history on ${remote}, with any commits that others have pushed`, instead)];
  }
  return refspecs.flatMap((refspec): GitChange[] => {
    const [source = "", destination] = refspec.text.split(":");
    if (!refspec.text.startsWith(":") && !options.has("-d", "--delete"))
      return [{ kind: "keep-commits", revisions: [{ text: source }] }];
    return destination === ""
      ? []
      : [{ kind: "delete-remote-branch", remote, branch: { ...refspec, text: destination ?? source } }];
  });
}

/** Plain `-d` is safe: git refuses it for a branch that is not merged. */
export function branch(args: readonly Word[]): GitChange[] {
  const options = readOptions(args);
  const isForced = options.has("-f", "--force");
  if (options.has("-r", "--remotes")) return [];
  if (options.has("-D") || (isForced && options.has("-d", "--delete"))) {
    return [{ kind: "delete-branches", branches: options.operands }];
  }
  if (options.has("-d", "--delete")) return [];
  const renames = options.has("-M", "-C", "-m", "--move", "-c", "--copy");
  const [name, source = literal("HEAD")] = renames ? options.operands.toReversed() : options.operands;
  if (!name || !(isForced || options.has("-M", "-C"))) return naming("heads", args);
  // With force, a branch that already has the name is replaced.
  return [
    { kind: "keep-commits", revisions: [source] },
    { kind: "delete-branches", branches: [name] },
  ];
}

export function tag(args: readonly Word[]): GitChange[] {
  return naming("tags", args);
}

/** `git tag name start` and `git branch name start` give commits a second name. With most options they only list. */
function naming(kind: "heads" | "tags", args: readonly Word[]): GitChange[] {
  const [name, ...revisions] = readOptions(args, { valued: "-m --message -F" }).operands;
  if (
    !name ||
    args.some(({ text }) => /^-(-(list|delete|verify|(no-)?(contains|merged)|points-at|sort)|[ldv]$)/.test(text))
  )
    return [];
  return [...newRefs(kind, [name]), ...(revisions.length > 0 ? [{ kind: "keep-commits", revisions } as const] : [])];
}

export function merge(args: readonly Word[]): GitChange[] {
  const { operands } = readOptions(args, { valued: "-m -s -X" });
  return operands.length > 0 ? [{ kind: "keep-commits", revisions: operands }] : abandon(args);
}

/** Giving up on a merge or a pick takes the conflicts resolved so far with it. */
export function abandon(args: readonly Word[]): GitChange[] {
  return readOptions(args).has("--abort", "--skip") ? [REWRITE] : [];
}

export function pull(args: readonly Word[]): GitChange[] {
  return readOptions(args).has("-r", "--rebase") ? [REWRITE] : [];
}

export function updateRef(args: readonly Word[]): GitChange[] {
  const options = readOptions(args, { valued: "-m" });
  const [ref] = options.operands;
  if (!ref || !options.has("-d")) return [];
  if (ref.text === "refs/stash") return [{ kind: "drop-stash", stash: undefined }];
  return [{ kind: "delete-branches", branches: [{ ...ref, text: ref.text.replace(/^refs\/heads\//, "") }] }];
}

export function rebase(args: readonly Word[]): GitChange[] {
  return readOptions(args).has("--continue", "--show-current-patch") ? [] : [REWRITE];
}

export function reflog(args: readonly Word[]): Harm[] {
  const options = readOptions(args);
  const action = options.operands[0]?.text;
  const cutsShort = texts(args).some((arg) => /^--expire(-unreachable)?(?!-|=never|=false)/.test(arg));
  const erases = action === "delete" || action === "drop" || (action === "expire" && cutsShort);
  if (!erases || options.has("-n", "--dry-run")) return [];
  const what = "erase the reflog, the only way back to commits that were reset, rebased or amended away";
  return [harm(what, "Leave it: git expires old entries by itself.")];
}

/** filter-branch keeps the old commits under `refs/original`, so on a range it is as safe as a rebase. */
export function filterBranch(args: readonly Word[]): (GitChange | Harm)[] {
  return /^[^\s/][^\s]*[\w~^}]\.\.[\w/@.-]*$/.test(args.at(-1)?.text ?? "") ? [REWRITE] : filterHistory(args);
}

export function filterHistory(args: readonly Word[]): (GitChange | Harm)[] {
  const options = readOptions(args, { valued: "--refs" });
  if (options.has("--analyze", "--dry-run", "--version")) return [];
  const [refs] = options.values("--refs");
  const what = refs ? `rewrite the commits of ${refs.text}` : "rewrite every commit back to the first";
  return [harm(what, "For a few recent commits, use `git rebase`. Leave a whole history to the user."), REWRITE];
}
