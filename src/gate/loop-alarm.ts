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
type EditedBetween = (earlier: Run, later: Run) => boolean;

const MOST_READ = 300;

/** How often the latest command has failed in just this way since the last edit. Other commands may lie between. */
function identicalFailures(runs: readonly Run[], edited: EditedBetween): number {
  const [latest] = runs;
  let count = 0;
  for (const run of runs.filter(({ key }) => key === latest?.key)) {
    if (!latest || run.failure !== latest.failure || edited(run, latest)) break;
    count++;
  }
  return count;
}

/** Failures with no success between. An edit that changes the error is progress, and starts the count again. */
function failuresInARow(runs: readonly Run[], edited: EditedBetween): number {
  const end = runs.findIndex((run, at) => {
    const next = runs[at - 1];
    return run.failure === undefined || (next !== undefined && run.failure !== next.failure && edited(run, next));
  });
  return end < 0 ? runs.length : end;
}

function onFailure(event: HookEvent, { project, journal, config }: RuleContext): Verdict | undefined {
  const threshold = Math.floor(config.gate.loopThreshold);
  const everyones = journal.newestFirst(commandLines).take(MOST_READ).toArray();
  const runs = everyones.filter(({ agent }) => agent === event.agentId);
  if (runs[0]?.failure === undefined) return undefined;
  const editTimes = [
    ...journal
      .newestFirst(edits)
      .take(MOST_READ)
      .filter(({ agent }) => agent === event.agentId),
    ...runs.filter(({ wrote }) =>
      wrote.some((path) => isWithin(path, project.root) && isCode(portableRelative(project.root, path))),
    ),
  ].map(({ at }) => at);
  const edited: EditedBetween = (earlier, later) => editTimes.some((at) => at > earlier.at && at <= later.at);
  const identical = identicalFailures(runs, edited);
  if (identical % threshold === 0) {
    return advise(
      `This command has failed the same way ${identical} times with no edit between, and will do so again. ` +
        "Stop retrying. Give the command, its error and what you have ruled out to the fable-oracle agent.",
    );
  }
  const inARow = failuresInARow(runs, edited);
  if (inARow % threshold !== 0) return undefined;
  return advise(
    `${inARow} commands in a row have failed. Find out where the fault lies before you change more. ` +
      "1. Suspect the test rig: the command, the folder, fixtures, the environment. " +
      "2. Prove that your new code is what runs: no stale build, cache or old process. " +
      "3. Only then debug the product.",
  );
}

export default { PostToolUse: onFailure, PostToolUseFailure: onFailure } satisfies Handlers;
