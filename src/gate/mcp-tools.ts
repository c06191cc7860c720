import { commandLines } from "../checks/receipts/commands.ts";
import type { OtherAction } from "../clients/action.ts";
import type { HookEvent } from "../clients/event.ts";
import type { Handlers, Place } from "../project/rule.ts";
import { isListed } from "../system/characters.ts";
import { absolutePath, realPath } from "../system/paths.ts";

// A server names its own tools, so the words in their names are all there is to go by. A wrong guess costs little:
// a file counts as the agent's only if it did change.

const EDITS = "append apply create delete edit insert move patch refactor remove rename replace save update write";
const RUNS = "bash command eval evaluate exec execute process repl run shell terminal";
const TRIES =
  "analyze browser build chrome click compile computer console cypress debug devtools diagnostics emulator inspector launch lint navigate play playwright preview problems puppeteer screenshot selenium sim simulator test tests";
const PATH_ARGUMENTS =
  "destination file filename filepath file_path notebook_path path pathinproject relative_path source target_file";

/** `browser_take_screenshot` and `getDiagnostics`, as lower-case words. Without a pattern, as the quick path calls this. */
function wordsOf(name: string): string[] {
  let spaced = "";
  let afterLowerCase = false;
  for (const character of name) {
    const lower = character.toLowerCase();
    const isLetter = lower >= "a" && lower <= "z";
    spaced += isLetter ? (lower !== character && afterLowerCase ? ` ${lower}` : lower) : " ";
    afterLowerCase = lower === character;
  }
  return spaced.split(" ");
}

function pathsNamed(action: OtherAction, cwd: string): string[] {
  return Object.entries(action.arguments).flatMap(([name, value]) =>
    typeof value === "string" && isListed(name.toLowerCase(), PATH_ARGUMENTS) && value.includes(".", 1)
      ? [realPath(absolutePath(value, cwd))]
      : [],
  );
}

/** Records a call that may have changed files or tried the program, as a command line would be. */
export function recordToolCall({ action, agentId }: HookEvent<"PostToolUse">, { project, journal }: Place): undefined {
  if (action.kind !== "other" || action.server === undefined) return;
  const words = wordsOf(action.tool);
  const has = (list: string, among = words): boolean => among.some((word) => isListed(word, list));
  const [edits, runs] = [has(EDITS), has(RUNS)];
  const tries = runs || (!edits && has(TRIES, [...words, ...wordsOf(action.server)]));
  if (!edits && !tries) return;
  journal.append(commandLines, {
    key: `${action.server} ${action.tool}`,
    agent: agentId,
    cwd: project.cwd,
    // A tool for a code host also takes a path, but of a file that is not on this disk.
    wrote: edits && !("repo" in action.arguments) ? pathsNamed(action, project.cwd) : [],
    opaque: edits || runs,
    tries: tries || undefined,
  });
}

export default { PostToolUse: recordToolCall } satisfies Handlers;
