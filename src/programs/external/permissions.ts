import { type Command, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { isHome, isSystem, reachedPath } from "../../shell/paths.ts";
import type { Harm } from "../effect.ts";
import { searchesOf } from "../find.ts";
import type { Program } from "../program.ts";
import { isRehearsal } from "./actions.ts";

const CREDENTIALS = /\/\.(?:ssh|gnupg|aws)$/;
const OPEN_TO_ALL = /^[0-7]{2,3}[2367]$|^[ugo]*[ao][ugo]*[+=][rx]*w/;

function harmTo(path: string): Harm {
  return {
    kind: "harm",
    area: "machine",
    what: `change who may use ${path}, which cannot be changed back file by file`,
    instead: "Change only the file or folder that the error names.",
  };
}

/** A `find` that picks nothing by name reaches all of the folders that it starts in. */
function reachedBy(word: Word): Word[] {
  if (word.outputOf?.program !== "find") return [word];
  return searchesOf(word.outputOf).flatMap(({ target, search }) => (search.selective ? [] : [target]));
}

const unixPermissions: Program = {
  names: "chmod chown chgrp setfacl chattr",
  effects(command: Command): Harm[] {
    if (isRehearsal(command)) return [];
    const options = readOptions(command.args);
    const recursive = options.has("-R", "--recursive");
    const opensUp = command.program === "chmod" && texts(options.operands).some((mode) => OPEN_TO_ALL.test(mode));
    // Taking one's home back with chown is a repair; one mode for every file in it is not.
    const reachesHome =
      recursive && (command.program === "chmod" || /^(?:root|nobody|0)\b/.test(options.operands[0]?.text ?? ""));
    // The first operand is the mode or the owner, unless that was spelled like an option, as `-x` is.
    const targets = options.operands.filter(({ text }, index) => index > 0 || text.startsWith("/"));
    return targets
      .flatMap(reachedBy)
      .map((target) => reachedPath(target, command))
      .filter((path) => isSystem(path) || (reachesHome && isHome(path)) || (opensUp && CREDENTIALS.test(path)))
      .map(harmTo);
  },
};

const windowsPermissions: Program = {
  names: "icacls cacls takeown",
  effects(command: Command): Harm[] {
    const isSwitch = ({ text }: Word): boolean => text.startsWith("/");
    const changes = command.args.some(({ text }) =>
      /^\/+(?:grant|deny|remove|reset|setowner|inheritance|[gpf]$)/i.test(text),
    );
    const target = command.args.find((word) => !isSwitch(word));
    const path = changes && target ? reachedPath({ text: target.text.replaceAll("\\", "/") }, command) : "";
    return isSystem(path) ? [harmTo(path)] : [];
  },
};

export const programs: readonly Program[] = [unixPermissions, windowsPermissions];
