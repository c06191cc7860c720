import type { Command, Word } from "../../../shell/command.ts";
import type { GitChange, Harm, Program } from "../../effect.ts";
import { readGitCall } from "./call.ts";
import { branch, filterHistory, merge, push, rebase, reflog, tag, updateRef } from "./history.ts";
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
  worktree,
} from "./working-tree.ts";

type Subcommand = (args: readonly Word[], command: Command) => readonly (GitChange | Harm)[];

const SUBCOMMANDS: ReadonlyMap<string, Subcommand> = new Map(
  Object.entries({
    add,
    apply,
    branch,
    checkout,
    "checkout-index": checkoutIndex,
    clean,
    commit,
    diff,
    "filter-branch": filterHistory,
    "filter-repo": filterHistory,
    merge,
    push,
    "read-tree": readTree,
    rebase,
    reflog,
    reset,
    restore,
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
    const changes = SUBCOMMANDS.get(subcommand)?.(args, command) ?? [];
    return changes.map((change) => (change.kind === "harm" ? change : { ...change, directory }));
  },
};

const historyFilters: Program = { names: ["git-filter-repo", "bfg"], effects: ({ args }) => filterHistory(args) };

export const gitPrograms: readonly Program[] = [git, historyFilters];
