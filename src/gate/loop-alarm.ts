import { commandLines } from "../checks/receipts/commands.ts";
import type { HookEvent } from "../clients/event.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import type { Entry } from "../project/state/journal.ts";
import { advise, type Verdict } from "../project/verdict.ts";
import { isCode } from "../snapshots/code.ts";
import { edits } from "../snapshots/edits.ts";
import { isWithin, portableRelative } from "../system/paths.ts";
import type { Infer } from "../system/shape.ts";

type Run = Entry<Infer<typeof commandLines.shape>>;

const MOST_READ = 300;

/** The latest command's runs, as far back as they failed in just this way. Other commands may lie between. */
function sameFailures(runs: readonly Run[]): Run[] {
  const own = runs.filter(({ key }) => key === runs[0]?.key);
  const end = own.findIndex(({ failure }) => failure !== own[0]?.failure);
  return end < 0 ? own : own.slice(0, end);
}

function editTimes(runs: readonly Run[], { agentId }: HookEvent, { project, journal }: RuleContext): number[] {
  const isOwnCode = (path: string): boolean =>
    isWithin(path, project.root) && isCode(portableRelative(project.root, path));
  const byTools = journal
    .newestFirst(edits)
    .take(MOST_READ)
    .filter(({ agent }) => agent === agentId);
  return [...byTools, ...runs.filter(({ wrote }) => wrote.some(isOwnCode))].map(({ at }) => at);
}

function onRepeat(repeats: readonly Run[], edited: readonly number[], { client }: HookEvent): Verdict {
  const first = repeats.at(-1)?.at ?? 0;
  if (edited.some((at) => at > first)) {
    return advise(
      `This command has failed the same way ${repeats.length} times, and your edits have not changed its output. ` +
        "Before you change more, prove that your new code is what runs: no stale build, cache or old process.",
    );
  }
  return advise(
    `This command has failed the same way ${repeats.length} times with no edit between, and will do so again. ` +
      (client.hasAgents
        ? "Stop retrying. Give the command, its error and what you have ruled out to the fable-oracle agent."
        : "Stop retrying. List what you have ruled out, and test another cause."),
  );
}

/** Different commands that fail in turn are how a fault is narrowed down, unless they do not even get to the code. */
function onFalseStarts(runs: readonly Run[], threshold: number): Verdict | undefined {
  const end = runs.findIndex(({ failure }) => failure === undefined);
  const inARow = end < 0 ? runs.length : end;
  const falseStarts = runs.slice(0, threshold).filter(({ neverStarted }) => neverStarted).length;
  if (inARow % threshold !== 0 || falseStarts * 2 <= threshold) return undefined;
  return advise(
    `${inARow} commands in a row have failed, and ${falseStarts} of the last ${threshold} never got to the code. ` +
      "Suspect the test rig first: the folder that the shell is in, the command's spelling, and what is installed.",
  );
}

function onFailure(event: HookEvent, context: RuleContext): Verdict | undefined {
  const threshold = Math.floor(context.config.gate.loopThreshold);
  const everyones = context.journal.newestFirst(commandLines).take(MOST_READ).toArray();
  const runs = everyones.filter(({ agent }) => agent === event.agentId);
  if (runs[0]?.failure === undefined) return undefined;
  const repeats = sameFailures(runs);
  return repeats.length % threshold === 0
    ? onRepeat(repeats, editTimes(runs, event, context), event)
    : onFalseStarts(runs, threshold);
}

export default { PostToolUse: onFailure, PostToolUseFailure: onFailure } satisfies Handlers;
