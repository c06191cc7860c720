import { join } from "node:path";
import { scriptsIn } from "../../checks/packages.ts";
import { commandLines } from "../../checks/receipts/commands.ts";
import { recentReceipts, type StoredReceipt } from "../../checks/receipts/receipt.ts";
import { type Write, writesSince } from "../../checks/receipts/written.ts";
import { beginnings, hookCalls } from "../../project/state/streams.ts";
import { SECOND } from "../../system/clock.ts";
import { readTextFile, statOf } from "../../system/files.ts";
import { gitOutput, nulFields } from "../../system/git.ts";
import type { Call } from "../activity.ts";
import type { Ending } from "../gaps.ts";

/** A message may sum up earlier turns and the work of subagents, so its claims are set beside the whole session. */
export interface SessionRecord {
  /** When fable first heard of the session. */
  readonly began: number;
  /** Fable has seen the conversation from its start. Only then does the lack of an entry prove anything. */
  readonly isWhole: boolean;
  /** Newest first, like the runs. */
  readonly calls: readonly Omit<Call, "from">[];
  /** In every working tree. With them, the latest of another session or of the user, if the code is still the same. */
  readonly runs: readonly StoredReceipt[];
  readonly writes: readonly Write[];
}

/** A client may create its transcript a little before it calls the first hook. */
const START_UP_MS = 10 * SECOND;

function isSeenFromStart({ event, context: { journal } }: Ending, first: { event: string; at: number }): boolean {
  // A session that is resumed starts too, but has no beginning.
  if (first.event === "SessionStart") return journal.last(beginnings) !== undefined;
  const created = event.transcriptPath === undefined ? undefined : statOf(event.transcriptPath)?.birthtimeMs;
  return first.event === "UserPromptSubmit" && (created ?? first.at) > first.at - START_UP_MS;
}

export function sessionRecord(ending: Ending): SessionRecord {
  const { event, context, trees } = ending;
  const [first] = context.journal.since(hookCalls, 0);
  const began = first?.at ?? 0;
  const calls = context.journal.since(commandLines, 0).reverse();
  const isOfSession = ({ session, at }: StoredReceipt): boolean => session === event.sessionId || at >= began;
  const here = trees.flatMap(({ evidence }) => {
    const earlier = Map.groupBy(
      evidence.all.filter((run) => !isOfSession(run)),
      ({ kind }) => kind,
    );
    const latest = [...earlier.values()].flatMap((runs) => runs.slice(0, 1).filter((run) => evidence.isFresh(run)));
    return [...evidence.all.filter(isOfSession), ...latest];
  });
  const elsewhere = [...new Set(calls.flatMap(({ checkedIn = [] }) => checkedIn))]
    .filter((root) => !trees.some(({ evidence }) => evidence.workspace.root === root))
    .flatMap((root) => recentReceipts(root).filter(isOfSession));
  return {
    began,
    isWhole: first !== undefined && isSeenFromStart(ending, first),
    calls,
    runs: [...here, ...elsewhere].sort((a, b) => b.at - a.at),
    writes: writesSince(context.journal, 0),
  };
}

/** Since a time, the agent ran a script or a command that fable does not know, which may have done anything. */
export function ranUnknown({ calls, runs }: SessionRecord, since: number): boolean {
  return (
    calls.some(({ at, tries, mayTry }) => (tries || mayTry) && at >= since) ||
    runs.some(({ at, kind, via }) => at >= since && kind === "run" && !via)
  );
}

/** A file that cannot be read tells nothing. */
export function textOf(folder: string, name: string): string {
  try {
    return readTextFile(join(folder, name))?.text ?? "";
  } catch {
    return "";
  }
}

/** A run's command, with the scripts of `package.json` that it starts. Undefined for a task that cannot be seen into. */
export function spelledOut({ command, cwd, tool, ecosystem }: StoredReceipt): string | undefined {
  if (tool !== undefined) return /^[tn]ox$/.test(tool) ? undefined : command;
  if (ecosystem !== "js") return undefined;
  const scripts = scriptsIn(cwd);
  const lines = new Set([command]);
  for (const line of lines)
    for (const word of line.split(/\s+/))
      for (const name of [word, `pre${word}`, `post${word}`]) lines.add(scripts.get(name) ?? command);
  const whole = [...lines].join("\n");
  return /\b(?:make|just|turbo|nx|lerna|run-[sp]|npm-run-all|concurrently|bash)\b|\.sh\b/.test(whole)
    ? undefined
    : whole;
}

/** The files that git does not ignore, from the root. None where git cannot tell. */
export function projectFiles(root: string): string[] {
  return nulFields(gitOutput(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root }) ?? "");
}
