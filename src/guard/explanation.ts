import type { Effect } from "../programs/effect.ts";
import { type Command, texts, UNKNOWN, type Word } from "../shell/command.ts";

/** A command as the guard read it, with `…` for what cannot be known. */
export function spell({ program, args, redirects }: Command): string {
  const signs = { read: "<", write: ">", append: ">>" };
  return [
    program,
    ...args.map(spellWord),
    ...redirects.map(({ mode, target }) => `${signs[mode]} ${spellWord(target)}`),
  ]
    .join(" ")
    .trim();
}

export function shownText(text: string): string {
  return text.replaceAll(UNKNOWN, "…");
}

function spellWord({ text }: Word): string {
  return /^$|[\s"']/.test(text) ? JSON.stringify(shownText(text)) : shownText(text);
}

function spellAll(words: readonly Word[], otherwise: string): string {
  return words.length > 0 ? shownText(texts(words).join(", ")) : otherwise;
}

export function describeEffect(effect: Effect): string {
  switch (effect.kind) {
    case "delete": {
      const { target, search, recursive } = effect;
      if (target.text === UNKNOWN && target.outputOf) return `deletes what ${target.outputOf.program} lists`;
      if (search) return `deletes what it finds in ${spellWord(target)}`;
      return `deletes ${spellWord(target)}${recursive ? " and everything in it" : ""}`;
    }
    case "overwrite":
      return `replaces ${spellWord(effect.target)} with ${effect.reverts ? "an old version" : "nothing of use"}`;
    case "write":
      return `${effect.movesAway ? "moves" : "writes"} ${spellWord(effect.target)}`;
    case "copy":
      return `keeps ${spellWord(effect.target)} in ${spellWord(effect.to)}`;
    case "make":
    case "dump":
      return `${effect.kind}s ${shownText(effect.thing)}`;
    case "make-ref":
      return `makes ${shownText(effect.ref)}`;
    case "harm":
      return `would ${shownText(effect.what)}`;
    case "discard":
      return `discards ${effect.changes === "all" ? "uncommitted" : effect.changes} changes in ${spellAll(effect.pathspecs, "the working tree")}`;
    case "remove-tracked":
      return `removes ${spellAll(effect.pathspecs, "files")}, which git can bring back`;
    case "reset-submodules":
      return `discards uncommitted changes in ${spellAll(effect.pathspecs, "the submodules")}`;
    case "clean":
      return `deletes files that git does not track in ${spellAll(effect.pathspecs, "this folder")}`;
    case "stage":
      return `stages ${spellAll(effect.pathspecs, "the working tree")}`;
    case "save":
      return `saves ${effect.upTo === "staged" ? "staged changes" : `changes, ${effect.upTo} files included,`} in a ${effect.into}`;
    case "apply-stash":
      return `applies ${effect.stash}`;
    case "drop-stash":
      return `drops ${effect.stash ?? "every stash"}`;
    case "move-head":
      return `checks out ${spellWord(effect.to)}`;
    case "keep-commits":
      return `keeps the commits of ${spellAll(effect.revisions, "HEAD")}`;
    case "delete-branches":
      return `deletes the branch ${spellAll(effect.branches, "…")}`;
    case "delete-remote-branch":
      return `deletes ${spellWord(effect.branch)} from ${effect.remote}`;
    case "remove-worktree":
      return `removes the working tree ${spellWord(effect.worktree)}`;
    case "rewrite-history":
      return "moves or rewrites commits, which the reflog keeps";
  }
}
