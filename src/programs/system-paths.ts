import type { Command, Word } from "../shell/command.ts";
import { resolvePath, tidyPath } from "../shell/paths.ts";
import { homeDirectory } from "../system/paths.ts";

const SYSTEM_FOLDER =
  /^(?:\/private)?\/(?:bin|boot|dev|etc|home|lib\w*|opt|proc|root|run|sbin|srv|sys|usr(?:\/(?:s?bin|lib\w*|share|include|local))?|var(?:\/(?:lib|log))?|System|Library|Applications|Users)?$/;
const SYSTEM_FILE = /^\/(?:etc\/(?:passwd|shadow|sudoers(?:\.d)?|ssh|pam\.d)|(?:usr\/)?bin\/(?:sudo|su|sh|bash))$/;
const WINDOWS_FOLDER = /^[a-z]:\/?(?:windows(?:\/.*)?|program files(?: \(x86\))?|programdata|users)?$/i;
const HOME = /^(?:\/home|\/Users|[a-z]:\/users)\/[^/]+$/i;

/** `/etc/*` reaches what `/etc` does. */
export function reachedPath(target: Word, command: Command): string {
  if (target.text === "") return "";
  return resolvePath(command.cwd, target.text.replace(/(^|[\\/])\*$/, "$1.")) ?? "";
}

export function isSystem(path: string): boolean {
  return SYSTEM_FOLDER.test(path) || SYSTEM_FILE.test(path) || WINDOWS_FOLDER.test(path);
}

export function isHome(path: string): boolean {
  return HOME.test(path) || path === tidyPath(homeDirectory() ?? "/");
}
