import { type Command, texts, type Word } from "./command.ts";
import { resolvePath } from "./paths.ts";
import { fitsWildcard } from "./wildcard.ts";

const CHANGES_ITS_OPERANDS = /^(rm|rmdir|mv|touch|chmod|chown|truncate|tee|sed)$/;
const LOOKING_GIT = /^(status|diff|log|show|rev-parse|ls-files|grep|blame)$/;
const CHANGES_NO_FILE =
  /^(|:|\[\[?|false|set|shopt|export|local|declare|read|shift|trap|continue|break|exit|return|pushd|popd|mkdir|mktemp|basename|dirname|realpath|readlink|awk|cd|ls|tree|cat|echo|printf|grep|rg|head|tail|wc|cut|uniq|tr|nl|pwd|which|diff|jq|stat|file|du|df|ps|date|test|true|sleep)$/;
const BUILDS =
  /^(make( all| build| test)?$|(npx )?(tsc|pytest|jest|vitest)\b|(npm|pnpm|yarn|bun|cargo|go) (run )?(build|test|install|ci)\b)/;
const FARTHEST_BACK = 50;
/** Past this many changed paths, every path counts as changed. */
const MOST_PATHS = 200;

/**
 * Finds the latest command, from `latest` back, that may change a path, so that what the disk says now may not hold.
 * A program that is not known here may change any path, unless it is `trusted`.
 */
export function changesUpTo(
  latest: Command | undefined,
  trusted: (command: Command) => boolean,
): (path: string) => Command | undefined {
  const changes: { command: Command; reaches(path: string): boolean }[] = [];
  let command = latest;
  for (let distance = 0; command && distance < FARTHEST_BACK; distance++, command = command.previous) {
    const operands = changedOperands(command) ?? (trusted(command) ? [] : undefined);
    if (!operands || changes.length + operands.length > MOST_PATHS) break;
    const written = command.redirects.filter(({ mode }) => mode !== "read").map(({ target }) => target);
    for (const word of [...written, ...operands]) changes.push({ command, reaches: reachOf(word, command.cwd) });
  }
  return (path) => changes.find(({ reaches }) => reaches(`${path}/`))?.command ?? command;
}

/** Builds and test runs write their own output, and leave people's work as it is. */
export function onlyBuilds({ program, args }: Command): boolean {
  return BUILDS.test([program, ...texts(args)].join(" "));
}

function changesNoFile({ program, args }: Command): boolean {
  const words = texts(args);
  if (program === "git") return LOOKING_GIT.test(words[0] ?? "");
  if (program === "find") return !words.some((word) => /^-(exec|ok|delete|fprint|fls)/.test(word));
  if (program === "sed") return !words.some((word) => /^-[a-zA-Z]*i|^--in-place/.test(word));
  if (program === "sort") return !words.some((word) => /^-[a-zA-Z]*o|^--output/.test(word));
  return CHANGES_NO_FILE.test(program);
}

function changedOperands(command: Command): readonly Word[] | undefined {
  const { program, args } = command;
  if (changesNoFile(command)) return [];
  if (program === "cp" || program === "ln") return args.slice(-1);
  return CHANGES_ITS_OPERANDS.test(program) ? args : undefined;
}

/** Whether a path, given with a closing slash, may be at or below what the word names. */
function reachOf({ text, glob, unresolved }: Word, cwd: string | undefined): (path: string) => boolean {
  const named = resolvePath(cwd, text);
  if (named === undefined || unresolved) return () => true;
  const folder = `${named}/`;
  return glob ? (path) => fitsWildcard(`${folder}*`, path) : (path) => path.startsWith(folder);
}
