import type { Command, Word } from "../../shell/command.ts";
import { readGitCall } from "../../shell/git-call.ts";
import type { Effect, GitChange, Harm, Program } from "../effect.ts";
import { abandon, branch, filterHistory, merge, pull, push, rebase, reflog, tag, updateRef } from "./history.ts";
import {
  add,
  apply,
  checkout,
  checkoutIndex,
  clean,
  commit,
  diff,
  readTree,
  remove,
  reset,
  restore,
  stash,
  submodule,
  switchBranch,
  unpack,
  worktree,
} from "./working-tree.ts";

type Subcommand = (args: readonly Word[], command: Command) => readonly (GitChange | Harm)[];

const SUBCOMMANDS: ReadonlyMap<string, Subcommand> = new Map(
  Object.entries({
    add,
    am: abandon,
    apply,
    branch,
    checkout,
    "checkout-index": checkoutIndex,
    "cherry-pick": abandon,
    clean,
    commit,
    diff,
    "filter-branch": filterHistory,
    "filter-repo": filterHistory,
    merge,
    pull,
    push,
    "read-tree": readTree,
    rebase,
    reflog,
    reset,
    restore,
    revert: abandon,
    rm: remove,
    stash,
    submodule,
    switch: switchBranch,
    tag,
    "update-ref": updateRef,
    worktree,
  }),
);

const git: Program = {
  names: ["git"],
  effects(command) {
    const { subcommand, args, directory } = readGitCall(command);
    if (args[0]?.text === "-h") return [];
    return located(SUBCOMMANDS.get(subcommand)?.(args, command) ?? [], directory);
  },
};

function located(changes: readonly (GitChange | Harm)[], directory: readonly Word[]): Effect[] {
  return changes.map((change) => (change.kind === "harm" ? change : { ...change, directory }));
}

/** Another program that does what a subcommand does. */
function alike(names: readonly string[], subcommand: Subcommand): Program {
  return { names, effects: (command) => located(subcommand(command.args, command), []) };
}

export const gitPrograms: readonly Program[] = [
  git,
  alike(["git-filter-repo", "bfg"], filterHistory),
  alike(["patch"], apply),
  alike(["tar"], unpack),
];
