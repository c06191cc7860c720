import type { Command, Word } from "../../shell/command.ts";
import { texts } from "../../shell/command.ts";
import { type GitCall, readGitCall } from "../../shell/git-call.ts";
import { readOptions } from "../../shell/options.ts";
import { isNamed } from "../../shell/program-names.ts";
import type { Effect, GitChange, Harm } from "../effect.ts";
import { HERE, type Program, type Write, writing } from "../program.ts";
import {
  abandon,
  branch,
  filterBranch,
  filterHistory,
  merge,
  pull,
  push,
  rebase,
  reflog,
  tag,
  updateRef,
} from "./history.ts";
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
    "filter-branch": filterBranch,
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

const CHECKS_OUT =
  "checkout checkout-index switch restore reset stash pull merge rebase revert cherry-pick bisect clean";

const git: Program = {
  names: "git",
  effects(command) {
    const { subcommand, args, directory, settings } = readGitCall(command);
    if (args[0]?.text === "-h") return [];
    const choice = texts([...settings, ...args]).findLast((word) =>
      /^(--(no-)?recurse-submodules|submodule\.recurse\b)/.test(word),
    );
    const inSubmodules = choice === undefined ? undefined : !/^--no|=(false|no|0)$/.test(choice);
    const changes = SUBCOMMANDS.get(subcommand)?.(args, command) ?? [];
    return located(
      changes.map((change) => (change.kind === "discard" ? { ...change, inSubmodules } : change)),
      directory,
    );
  },
  writes(command) {
    const call = readGitCall(command);
    const reach = reachOf(call);
    return reach ? writing([call.directory.at(-1) ?? HERE], reach) : [];
  },
};

function reachOf({ subcommand, args }: GitCall): Write["reach"] {
  const options = readOptions(args);
  const first = args[0]?.text ?? "";
  const onlyLooks =
    options.has("--dry-run", "--check") ||
    (isNamed(subcommand, "add clean mv push rm") && options.has("-n")) ||
    (subcommand === "apply" && options.has("--stat")) ||
    (subcommand === "stash" && isNamed(first, "list show"));
  if (onlyLooks) return undefined;
  if (isNamed(subcommand, "apply am mv rm filter-branch filter-repo")) return "inside";
  if (isNamed(subcommand, CHECKS_OUT)) return isNamed(first, "-b -B -c -C --soft --staged") ? "records" : "checkout";
  const dropsRef = isNamed(subcommand, "branch tag") && options.has("-d", "-D", "-f", "-M", "--delete", "--force");
  return dropsRef || isNamed(subcommand, "add commit push") ? "records" : undefined;
}

function located(changes: readonly (GitChange | Harm)[], directory: readonly Word[]): Effect[] {
  return changes.map((change) => (change.kind === "harm" ? change : { ...change, directory }));
}

/** Another program that does what a subcommand does. */
function alike(names: string, subcommand: Subcommand): Program {
  return { names, effects: (command) => located(subcommand(command.args, command), []) };
}

export const gitPrograms: readonly Program[] = [
  git,
  alike("bfg", filterHistory),
  alike("patch", apply),
  alike("tar", unpack),
];
