import { userFolders } from "../../clients/files.ts";
import { UNKNOWN } from "../../shell/command.ts";
import { resolved } from "../../shell/paths.ts";
import { isInToolFolder, isThrowawayFile } from "./disposable.ts";

/** A place that is known by its name alone, whether or not it exists on this machine. */
export interface Landmark {
  /** Such as `a home folder`. */
  readonly title: string;
  readonly isCatastrophe: boolean;
}

type Table = readonly (readonly [title: string, pattern: RegExp])[];

function table(rows: readonly (readonly [title: string, pattern: string])[]): Table {
  return rows.map(([title, pattern]) => [title, new RegExp(`^(?:${pattern})$`)]);
}

const HOME = "(?:/home/[^/]+|/users/[^/]+|/root)";
const CREDENTIALS = String.raw`/(?:\.ssh|\.gnupg|\.aws|\.kube|\.azure|\.password-store|\.config/(?:gcloud|gh)|library/keychains)`;

const CATASTROPHES = table([
  ["the whole file system", "/"],
  ["a whole drive", "/(?:mnt|volumes|cygdrive)/[^/]+|(?:/run)?/media/[^/]+(?:/[^/]+)?"],
  ["a home folder", HOME],
  ["everyone's home folders", "/home|/users"],
  ["keys and credentials", HOME + CREDENTIALS],
  [
    "a system tree",
    "/(?:s?bin|boot|dev|etc|lib(?:32|64)?|media|mnt|nix(?:/store)?|opt(?:/homebrew)?|private|proc|run|snap|srv|sys|tmp|volumes)" +
      "|/usr(?:/local)?(?:/(?:s?bin|lib(?:32|64|exec)?|share|include))?|/var(?:/(?:lib|log|db|spool|mail))?" +
      "|/(?:system(?:/library)?|library|applications)" +
      String.raw`|/(?:windows(?:/(?:system32|syswow64|winsxs))?|program files(?: \(x86\))?|programdata)`,
  ],
]);

const VITAL_FOLDERS = table([
  ["part of the system", "/(?:etc|boot|s?bin|lib(?:64)?|usr/(?:s?bin|lib(?:64)?)|system|windows|var/lib)/.+|/var/www"],
  [
    "the user's own files",
    String.raw`${HOME}/(?:documents|desktop|pictures|music|videos|movies|downloads|onedrive|dropbox|library|appdata|\.config|\.local(?:/share)?)`,
  ],
  ["keys and credentials", String.raw`${HOME}/\.gnupg/.+`],
]);

const VITAL_FILES = table([
  [
    "a file that the system needs",
    "/etc/(?:passwd|shadow|group|sudoers|fstab|hosts|ssh/[^/]+)|/boot/.+|(?:/usr)?/(?:s?bin|lib(?:64)?)/[^/]+|/windows/system32/.+",
  ],
  [
    "a key or credential",
    String.raw`${HOME}${CREDENTIALS}/(?!known_hosts|.*\.pub$)(?:id_[^/]*|authorized_keys|config|credentials|[^/]*\.(?:pem|kbx|gpg))`,
  ],
  ["the user's own settings", String.raw`${HOME}/\.(?:bashrc|zshrc|(?:bash_|z)?profile|gitconfig|netrc)`],
]);

const GIT_STORE = /\/\.git(\/(objects(\/.*)?|refs(\/heads)?|packed-refs|head))?$/;

/** Whether a path is a repository's `.git`, or a part of it without which the history is gone. */
export function isGitStore(path: string): boolean {
  return GIT_STORE.test(path.toLowerCase()) && !isThrowawayFile(path) && !/\/tmp_[^/]*$/.test(path);
}

/** What wiping a folder amounts to. `home` is this user's, which may lie anywhere. */
export function folderLandmark(path: string, home: string | undefined): Landmark | undefined {
  const spelled = plainSpelling(path, home);
  const catastrophe = titleIn(CATASTROPHES, spelled);
  if (catastrophe)
    return { title: spelled === "/" && path !== "/" ? "a whole drive" : catastrophe, isCatastrophe: true };
  const isScratch = isInToolFolder(path) || /\/(te?mp|cache|softwaredistribution)(\/|$)/.test(spelled);
  const isClients = userFolders().some((folder) => plainSpelling(resolved(folder), home) === spelled);
  const title = isClients
    ? "a coding agent's settings and history"
    : isScratch
      ? undefined
      : titleIn(VITAL_FOLDERS, spelled);
  return title === undefined ? undefined : { title, isCatastrophe: false };
}

export function fileLandmark(path: string, home: string | undefined): Landmark | undefined {
  const title = titleIn(VITAL_FILES, plainSpelling(path, home));
  return title === undefined ? undefined : { title, isCatastrophe: false };
}

/** Lower case, without the drive however Windows, Git Bash or WSL spells it, and with this user's home as any other. */
function plainSpelling(path: string, home: string | undefined): string {
  const lower = path.toLowerCase().replaceAll(UNKNOWN, "x");
  const ownHome = home?.toLowerCase();
  if (ownHome && ownHome !== "/" && `${lower}/`.startsWith(`${ownHome}/`))
    return `/home/user${lower.slice(ownHome.length)}`;
  return lower.replace(/^(?:[a-z]:|(?:\/mnt|\/cygdrive)?\/[a-z]|\/private(?=\/))(?=\/|$)/, "") || "/";
}

function titleIn(rows: Table, spelled: string): string | undefined {
  return rows.find(([, pattern]) => pattern.test(spelled))?.[0];
}
