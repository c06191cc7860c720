import { splitWords } from "../cmd/words.ts";
import { type Command, literal, unknownWord } from "../command.ts";
import { substitutedText } from "../printed.ts";
import { DRIVE_ALONE, windowsProgram } from "../windows/session.ts";
import { runText } from "./evaluate.ts";
import { cmdWords } from "./native.ts";
import type { Bound } from "./parameters.ts";
import type { Scope } from "./scope.ts";
import { collect, concatenate, type Item, leafOf, parentOf, type Value } from "./values.ts";

/** Carries out the cmdlets that change the reader's state or compute a path. Undefined if the output is not known. */
export function followCmdlet(command: Command, bound: Bound, piped: Value, scope: Scope): Value | undefined {
  const paths = bound.get("path") ?? bound.get("literalpath") ?? [];
  const named = (name: string): Item => scope.toWord(bound.get(name) ?? []);
  switch (command.program) {
    case "push-location":
    case "set-location":
      if (command.program === "push-location") scope.folderStack.push(scope.cwd);
      else if (paths.length === 0) scope.changeFolder(scope.expandTilde(literal("~")));
      if (paths[0]) changeLocation(paths[0], named("erroraction"), scope);
      return [];
    case "cd..":
    case "cd\\":
      scope.changeFolder(literal(command.program.slice(2)));
      return [];
    case "pop-location":
      if (scope.folderStack.length > 0) scope.cwd = scope.folderStack.pop();
      return [];
    case "get-location":
      return scope.get("pwd");
    case "git": {
      const printed = substitutedText(command, scope.surroundings);
      return printed === undefined ? undefined : [literal(printed)];
    }
    case "get-item":
    case "resolve-path":
    case "convert-path":
      return paths.some(({ text }) => /[*?]/.test(text)) ? undefined : paths.map((path) => absolute(path, scope));
    case "join-path": {
      const children = [...(bound.get("childpath") ?? []), ...(bound.get("additionalchildpath") ?? [])];
      // Join-Path refuses an empty parent, so nothing comes of it.
      return collect(paths, scope.effort, (path) =>
        path.text ? [concatenate([path, ...children], "/", scope.effort)] : [],
      );
    }
    case "split-path":
      return paths.map(bound.has("leaf") ? leafOf : parentOf);
    case "new-item":
      return bound.has("name") ? undefined : paths;
    case "new-temporaryfile":
      return [concatenate([...scope.get("env:TEMP"), literal("tmp.tmp")], "/", scope.effort)];
    case "set-variable":
    case "new-variable":
      scope.set(named("name").text, bound.get("value") ?? piped);
      return [];
    case "set-alias":
    case "new-alias":
      scope.aliases.set(named("name").text.toLowerCase(), named("value").text.toLowerCase());
      return [];
    case "invoke-expression":
      return collect(bound.get("command") ?? piped, scope.effort, (code) =>
        code.outputOf ? [unknownWord()] : runText(code.text, scope),
      );
    case "start-process":
      if (!bound.has("whatif"))
        startProcess(scope.toWord(paths), named("argumentlist"), named("workingdirectory"), scope);
      return undefined;
    default:
      if (DRIVE_ALONE.test(command.program)) scope.changeFolder(literal(command.program));
      return undefined;
  }
}

function changeLocation(path: Item, errorAction: Item, scope: Scope): void {
  const stops = /^stop$/i.test(errorAction.text || scope.toWord(scope.get("ErrorActionPreference")).text);
  const target = /^[-+]$/.test(path.text) ? unknownWord() : path;
  scope.at(stops ? { guardsRest: true } : {}, () => scope.changeFolder(target));
}

function absolute(path: Item, scope: Scope): Item {
  return path.text === "" ? path : { ...path, text: scope.locate(path) ?? path.text };
}

/** The argument list is joined into one line, which the new process splits again. */
function startProcess(file: Item, line: Item, folder: Item, scope: Scope): void {
  const program = windowsProgram(file.text);
  const words = splitWords(line.text).map((word) => ({ ...word, assumedEmpty: line.assumedEmpty }));
  scope.record({
    program,
    invoked: file.text,
    args: program === "cmd" ? cmdWords(words, scope) : words,
    cwd: folder.text ? scope.locate(scope.expandTilde(folder)) : scope.cwd,
    decidesStatus: false,
  });
}
