import { type Command, texts, type Word } from "../../../shell/command.ts";
import { readOptions } from "../../../shell/options.ts";
import { resolvePath, tidyPath } from "../../../shell/paths.ts";
import { homeDirectory } from "../../../system/paths.ts";
import type { Harm, Program } from "../../effect.ts";
import { isRehearsal } from "./actions.ts";

const SYSTEM_FOLDER =
  /^(?:\/private)?\/(?:bin|boot|dev|etc|home|lib\w*|opt|proc|root|run|sbin|srv|sys|usr(?:\/(?:s?bin|lib\w*|share|include|local))?|var(?:\/(?:lib|log))?|System|Library|Applications|Users)?$/;
const SYSTEM_FILE = /^\/(?:etc\/(?:passwd|shadow|sudoers(?:\.d)?|ssh|pam\.d)|(?:usr\/)?bin\/(?:sudo|su|sh|bash))$/;
const WINDOWS_FOLDER = /^[a-z]:\/?(?:windows(?:\/.*)?|program files(?: \(x86\))?|programdata|users)?$/i;
const HOME = /^(?:\/home|\/Users|[a-z]:\/users)\/[^/]+$/i;
const CREDENTIALS = /\/\.(?:ssh|gnupg|aws)$/;
const OPEN_TO_ALL = /^[0-7]{2,3}[2367]$|^[ugo]*[ao][ugo]*[+=][rx]*w/;

/** `/etc/*` reaches what `/etc` does. */
function placeOf(target: Word, command: Command): string {
  if (target.text === "") return "";
  return resolvePath(command.cwd, target.text.replace(/(^|[\\/])\*$/, "$1.")) ?? "";
}

function isSystem(place: string): boolean {
  return SYSTEM_FOLDER.test(place) || SYSTEM_FILE.test(place) || WINDOWS_FOLDER.test(place);
}

function isHome(place: string): boolean {
  return HOME.test(place) || place === tidyPath(homeDirectory() ?? "/");
}

function harmTo(place: string): Harm {
  return {
    kind: "harm",
    area: "machine",
    what: `change who may use ${place}, which cannot be changed back file by file`,
    instead: "Change only the file or folder that the error names.",
  };
}

const unixPermissions: Program = {
  names: ["chmod", "chown", "chgrp", "setfacl", "chattr"],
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
      .map((target) => placeOf(target, command))
      .filter((place) => isSystem(place) || (reachesHome && isHome(place)) || (opensUp && CREDENTIALS.test(place)))
      .map(harmTo);
  },
};

const windowsPermissions: Program = {
  names: ["icacls", "cacls", "takeown"],
  effects(command: Command): Harm[] {
    const isSwitch = ({ text }: Word): boolean => text.startsWith("/");
    const changes = command.args.some(({ text }) =>
      /^\/+(?:grant|deny|remove|reset|setowner|inheritance|[gpf]$)/i.test(text),
    );
    const target = command.args.find((word) => !isSwitch(word));
    const place = changes && target ? placeOf({ text: target.text.replaceAll("\\", "/") }, command) : "";
    return isSystem(place) ? [harmTo(place)] : [];
  },
};

export const permissionPrograms: readonly Program[] = [unixPermissions, windowsPermissions];
