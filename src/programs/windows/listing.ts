import { type Command, lastSeparator, texts, UNKNOWN, type Word } from "../../shell/command.ts";
import { tidyPath } from "../../shell/paths.ts";
import { hasParameter, parameterValues } from "../../shell/powershell/parameters.ts";
import { withSlashes } from "../../shell/windows/session.ts";
import { type Deletion, deletions, type Entry, type Search } from "../effect.ts";
import { ANY, all, folders, named, not, type Test } from "./entry-tests.ts";
import { whereTest } from "./where-object.ts";

function searchFor(tests: readonly Test[], maxDepth: number, seesHidden: boolean): Search {
  const { selective, passes } = all(tests);
  // Git marks its folder hidden on Windows, and pwsh hides dot files elsewhere.
  const hidden = ({ name, relative }: Entry): boolean => !seesHidden && relative !== "" && name === ".git";
  return { minDepth: 1, maxDepth, selective, finds: (entry) => !hidden(entry) && passes(entry), skips: hidden };
}

/** The folder that a path such as `logs\*.txt` is searched in, and the test for its last part. */
function splitPattern(path: Word): [folder: Word, test: Test] {
  const cut = lastSeparator(path.text) + 1;
  const folder = path.text.slice(0, cut) || ".";
  return [{ ...path, text: folder, glob: /[*?]/.test(folder) }, named([path.text.slice(cut)])];
}

function endsInWildcard({ text }: Word): boolean {
  return /[*?]/.test(text.slice(lastSeparator(text) + 1));
}

/** What a cmdlet's paths reach under its -Filter, -Include, -Exclude and -Recurse. */
export function cmdletSearches(command: Command, recursive: boolean, further: readonly Test[] = []): Deletion[] {
  const tests = [...further];
  for (const name of ["filter", "include", "exclude"]) {
    const patterns = texts(parameterValues(command, name));
    if (patterns.length > 0) tests.push(name === "exclude" ? not(named(patterns)) : named(patterns));
  }
  if (hasParameter(command, "file") || hasParameter(command, "directory")) {
    tests.push(folders(hasParameter(command, "directory")));
  }
  const depth = Number.parseInt(parameterValues(command, "depth")[0]?.text ?? "", 10);
  const maxDepth = depth >= 0 ? depth + 1 : hasParameter(command, "recurse") ? Infinity : 1;
  const seesHidden = hasParameter(command, "force") || hasParameter(command, "hidden");
  const paths = parameterValues(command, "path", "literalpath");
  return (paths.length > 0 ? paths : [{ text: "." }]).map((path) => {
    const [target, test] = endsInWildcard(path) ? splitPattern(path) : [{ ...path, text: path.text || "." }, ANY];
    return { kind: "delete", target, recursive, search: searchFor([...tests, test], maxDepth, seesHidden) };
  });
}

/** cmd's `del /s` and `dir /s` look for the path's last part in every folder below. */
export function cmdSearch(path: Word, kind: "files" | "folders" | "both", recursive: boolean): Deletion {
  const [target, test] = /(?:^|[\\/])\.{0,2}$/.test(path.text) ? [path, ANY] : splitPattern(path);
  const tests = kind === "both" ? [test] : [test, folders(kind === "folders")];
  return { kind: "delete", target, recursive, search: searchFor(tests, Infinity, false) };
}

/** What goes with a word: the path that it names, or what the listing behind it finds. */
export function deletionsOf(target: Word, recursive: boolean): Deletion[] {
  const listed = deletionsOfListing(target.outputOf, recursive) ?? [];
  // "notes\$($_.Name)" puts a listed name back in its folder.
  const meant = listed.filter((each) =>
    [UNKNOWN, tidyPath(`${withSlashes(each.target).text}/${UNKNOWN}`)].includes(tidyPath(withSlashes(target).text)),
  );
  return meant.length > 0 ? meant : deletions([target], recursive);
}

/** Undefined if the pipeline does not begin with a listing, or has a stage that is not followed. */
function deletionsOfListing(last: Command | undefined, recursive: boolean): Deletion[] | undefined {
  const tests: Test[] = [];
  for (let stage = last; stage; stage = stage.pipedFrom) {
    if (stage.program === "get-childitem" || stage.program === "get-item")
      return cmdletSearches(stage, recursive, tests);
    if (stage.program === "dir") return deletionsOfDir(stage, recursive);
    if (stage.program === "where-object") tests.push(whereTest(texts(stage.args), textHandedOnBy(stage.pipedFrom)));
    else if (stage.program !== "sort-object" && !textHandedOnBy(stage)) return undefined;
  }
  return undefined;
}

/** The property that a stage prints in place of the files themselves. */
function textHandedOnBy(stage: Command | undefined): "name" | "fullname" | undefined {
  if (stage?.program === "get-childitem") return hasParameter(stage, "name") ? "name" : undefined;
  return stage?.program === "select-object" && /^-exp\w* fullname$/i.test(texts(stage.args).join(" "))
    ? "fullname"
    : undefined;
}

function deletionsOfDir({ args }: Command, recursive: boolean): Deletion[] {
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  const kind = has(/^\/a:?d/i) ? "folders" : has(/^\/a:?-d/i) ? "files" : "both";
  const paths = args.filter(({ text }) => !/^\/[a-z](?::?-?[a-z])?$/i.test(text));
  return (paths.length > 0 ? paths : [{ text: "*" }]).map((path) =>
    has(/^\/s$/i) ? cmdSearch(path, kind, recursive) : { kind: "delete", target: path, recursive },
  );
}
