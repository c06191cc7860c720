import type { Command, Word } from "../../shell/command.ts";
import { hasParameter, parameterValues } from "../../shell/powershell/parameters.ts";
import { withSlashes } from "../../shell/windows/session.ts";
import { departures, type Effect, writes } from "../effect.ts";
import { copies, transfer } from "../files.ts";
import type { Program } from "../program.ts";
import { printsOldVersion } from "../redirects.ts";
import { cmdletSearches, deletionsOf } from "./listing.ts";

/** Drives such as `Env:` and `HKLM:` hold no files. */
const OTHER_PROVIDER = /^[a-z]{2,}:/i;
const FILE_PROVIDER = /^(?:microsoft\.powershell\.core\\)?filesystem::/i;
const REGISTRY_BRANCH =
  /^(?:registry::)?hk\w+:?(?:[\\/](?:software(?:[\\/](?:microsoft|classes))?|system|sam|security))?[\\/*]*$/i;

function cmdlet(names: string, effects: (command: Command) => readonly Effect[]): Program {
  return { names, effects: (command) => (hasParameter(command, "whatif") ? [] : effects(command)) };
}

function filePaths(command: Command): Word[] {
  return parameterValues(command, "path", "literalpath")
    .map((path) => ({ ...path, text: path.text.replace(FILE_PROVIDER, "") }))
    .filter(({ text }) => text !== "" && !OTHER_PROVIDER.test(text));
}

function removeItem(command: Command): Effect[] {
  const branch = parameterValues(command, "path", "literalpath").find(({ text }) => REGISTRY_BRANCH.test(text));
  if (branch) {
    const what = `delete ${branch.text} from the registry`;
    return [{ kind: "harm", area: "machine", what, instead: "Remove only the key that is in the way." }];
  }
  const paths = filePaths(command);
  if (paths.length === 0 || hasParameter(command, "stream")) return [];
  // `rd /s /q` typed into PowerShell reaches Remove-Item, with the switches as paths.
  const targets = paths.filter(({ text }) => !/^\/[sqf]$/i.test(text));
  const recursive = hasParameter(command, "recurse") || paths.some(({ text }) => /^\/s$/i.test(text));
  return isFiltered(command)
    ? cmdletSearches(command, recursive)
    : targets.flatMap((target) => deletionsOf(target, recursive));
}

function setContent(command: Command): Effect[] {
  const given = hasParameter(command, "value") || hasParameter(command, "inputobject");
  const values = parameterValues(command, "value", "inputobject").map(({ text }) => text);
  const content = given ? values.join("\n") : command.input;
  const reverts = command.pipedFrom !== undefined && printsOldVersion(command.pipedFrom);
  const replaces =
    !["append", "noclobber"].some((name) => hasParameter(command, name)) && command.program !== "add-content";
  return filePaths(command).map((target) =>
    replaces && (reverts || content?.trim() === "")
      ? { kind: "overwrite", target, reverts }
      : { kind: "write", target, replaces, content },
  );
}

function copyOrMoveItem(command: Command): Effect[] {
  const [destination = { text: "." }] = parameterValues(command, "destination");
  const moves = command.program === "move-item";
  const effects = transfer(filePaths(command).map(withSlashes), withSlashes(destination), {
    moves,
    replaces: !moves || hasParameter(command, "force"),
    recursive: hasParameter(command, "recurse"),
  });
  return effects.filter(({ kind }) => kind !== "copy" || !isFiltered(command));
}

function compressArchive(command: Command): Effect[] {
  const [archive] = parameterValues(command, "destinationpath");
  return archive ? copies(filePaths(command).map(withSlashes), withSlashes(archive), false) : [];
}

function isFiltered(command: Command): boolean {
  return ["filter", "include", "exclude"].some((name) => hasParameter(command, name));
}

/** With -Force, New-Item empties a file that is already there. */
function newItem(command: Command): Effect[] {
  const isFile = parameterValues(command, "itemtype").every(({ text }) => /^f/i.test(text));
  const empties = hasParameter(command, "force") && !hasParameter(command, "value") && !hasParameter(command, "name");
  return isFile ? writes(empties ? "overwrite" : "write", filePaths(command)) : [];
}

function dotNetDelete({ program, args }: Command): Effect[] {
  const recursive = args[1]?.text === "true" || program.endsWith("deletedirectory");
  return args.slice(0, 1).flatMap((target) => (target.text === "" ? [] : deletionsOf(target, recursive)));
}

export const cmdletPrograms: readonly Program[] = [
  cmdlet("remove-item", removeItem),
  cmdlet("clear-content", (command) => writes("overwrite", filePaths(command))),
  cmdlet("set-content add-content out-file tee-object", setContent),
  cmdlet("new-item", newItem),
  cmdlet("copy-item move-item", copyOrMoveItem),
  cmdlet("compress-archive", compressArchive),
  cmdlet("rename-item", (command) => departures(filePaths(command))),
  {
    names: "[io.file]::delete [io.directory]::delete [microsoft.visualbasic.fileio.filesystem]::delete* .delete",
    effects: dotNetDelete,
  },
  {
    names: "[io.file]::writeall*",
    effects: ({ args }) => writes(args[1]?.text === "" ? "overwrite" : "write", args.slice(0, 1)),
  },
];
