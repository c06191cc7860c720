import { type Command, lastSeparator, texts, UNKNOWN, type Word } from "../../shell/command.ts";
import { hasParameter, parameterValues } from "../../shell/powershell/parameters.ts";
import { fitsWildcard } from "../../shell/wildcard.ts";
import { type Deletion, deletions, type Entry, type Search } from "../effect.ts";

/** A condition on a listed entry. One that only leaves a few entries out is not selective. */
interface Test {
  readonly selective: boolean;
  passes(entry: Entry): boolean;
}

const ANY: Test = { selective: false, passes: () => true };

function named(patterns: readonly string[], part: (entry: Entry) => string = ({ name }) => name): Test {
  const wildcards = patterns.map((pattern) => (pattern === "*.*" ? "*" : pattern.replaceAll("\\", "/")));
  return {
    selective: !wildcards.includes("*"),
    passes: (entry) => wildcards.some((pattern) => fitsWildcard(pattern, part(entry), true)),
  };
}

function not(test: Test): Test {
  return { selective: false, passes: (entry) => !test.passes(entry) };
}

function folders(wanted: boolean): Test {
  return { selective: false, passes: ({ isFolder }) => isFolder === wanted };
}

function all(tests: readonly Test[]): Test {
  return {
    selective: tests.some((test) => test.selective),
    passes: (entry) => tests.every((test) => test.passes(entry)),
  };
}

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
  return deletionsOfListing(target, recursive) ?? deletions([target], recursive);
}

/** Undefined if the word does not stand for a listing's output, or its filter cannot be followed. */
function deletionsOfListing(word: Word, recursive: boolean): Deletion[] | undefined {
  const tests: Test[] = [];
  for (let stage = word.text === UNKNOWN ? word.outputOf : undefined; stage; stage = stage.pipedFrom) {
    if (stage.program === "get-childitem" || stage.program === "get-item")
      return cmdletSearches(stage, recursive, tests);
    if (stage.program === "dir") return deletionsOfDir(stage, recursive);
    const test = stage.program === "where-object" ? whereTest(texts(stage.args)) : undefined;
    if (test) tests.push(test);
    else if (stage.program !== "sort-object") return undefined;
  }
  return undefined;
}

function deletionsOfDir({ args }: Command, recursive: boolean): Deletion[] {
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  const kind = has(/^\/a:?d/i) ? "folders" : has(/^\/a:?-d/i) ? "files" : "both";
  const paths = args.filter(({ text }) => !/^\/[a-z](?::?-?[a-z])?$/i.test(text));
  return (paths.length > 0 ? paths : [{ text: "*" }]).map((path) =>
    has(/^\/s$/i) ? cmdSearch(path, kind, recursive) : { kind: "delete", target: path, recursive },
  );
}

/** The lines of a program's output that a filtering cmdlet lets through. Undefined if that cannot be followed. */
export function linesPassing(lines: readonly string[], { program, args }: Command): string[] | undefined {
  const words = texts(args);
  const operator = words.some((word) => /^-n/i.test(word)) ? "-notmatch" : "-match";
  const pattern = words.find((word) => !word.startsWith("-")) ?? UNKNOWN;
  const comparison = program === "select-string" ? ["_", operator, pattern] : words;
  const test = /^(?:where-object|select-string)$/.test(program) ? whereTest(comparison) : undefined;
  return (
    test && lines.filter((line) => test.passes({ name: line.trim(), relative: line, absolute: line, isFolder: false }))
  );
}

function splitAt(words: readonly string[], separator: string): string[][] {
  const groups: string[][] = [[]];
  for (const word of words) {
    if (word === separator) groups.push([]);
    else groups.at(-1)?.push(word);
  }
  return groups;
}

function whereTest(words: readonly string[]): Test | undefined {
  const alternatives: Test[] = [];
  for (const alternative of splitAt(words, "-or")) {
    const tests = splitAt(alternative, "-and").map(comparisonTest);
    if (!tests.every((test) => test !== undefined)) return undefined;
    alternatives.push(all(tests));
  }
  return {
    selective: alternatives.every((test) => test.selective),
    passes: (entry) => alternatives.some((test) => test.passes(entry)),
  };
}

const PROPERTIES: ReadonlyMap<string, (entry: Entry) => string> = new Map([
  ["_", ({ name }: Entry): string => name],
  ["name", ({ name }: Entry): string => name],
  ["fullname", ({ absolute }: Entry): string => absolute],
  ["extension", ({ name }: Entry): string => /\.[^.]*$/.exec(name)?.[0] ?? ""],
]);

function comparisonTest(words: readonly string[]): Test | undefined {
  const negated = words[0] === "-not";
  const [property = "", operator = "", ...values] = words.slice(negated ? 1 : 0).map((word) => word.toLowerCase());
  if (property === "psiscontainer") {
    const holdsForFolders = (values[0] === "false") === (operator === "-ne");
    return folders(holdsForFolders !== negated);
  }
  if (/time(?:utc)?$/.test(property)) return { ...ANY, selective: true };
  const part = PROPERTIES.get(property);
  const [, opposite, comparison] = /^-[ci]?(not|n(?=e))?(eq?|like|in|match)$/.exec(operator) ?? [];
  if (!part || !comparison || values.some((value) => value.includes(UNKNOWN))) return undefined;
  const patterns = comparison === "match" ? wildcardsFor(values[0] ?? "") : values.flatMap((value) => value.split(","));
  if (!patterns) return undefined;
  return negated === Boolean(opposite) ? named(patterns, part) : not(named(patterns, part));
}

/** Follows plain patterns such as `\.(log|tmp)$`. Running the text's own regular expression could take for ever. */
function wildcardsFor(pattern: string): string[] | undefined {
  const [, before = "", choices = pattern, after = ""] = /^([^()|]*)\(([^()]*)\)([^()|]*)$/.exec(pattern) ?? [];
  const plain = choices.split("|").map((choice) => before + choice + after);
  if (!plain.every((choice) => /^\^?(?:[\w -]|\\[.*\\])+\$?$/.test(choice))) return undefined;
  return plain.map((choice) => `*${choice}*`.replace(/^\*\^|\$\*$/g, "").replace(/\\(.)/g, "[$1]"));
}
