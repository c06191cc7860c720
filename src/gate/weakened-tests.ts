import { recentReceipts, type StoredReceipt, showsFault, wasTried } from "../checks/receipts/receipt.ts";
import type { Handlers } from "../project/rule.ts";
import type { Journal } from "../project/state/journal.ts";
import { block, notify } from "../project/verdict.ts";
import { changesBetween, type FileTexts, textsOf } from "../snapshots/changes.ts";
import { turns } from "../snapshots/turns.ts";
import { oneLine } from "../system/wording.ts";
import { type Workspace, workDone } from "./changed-code.ts";
import { isDisclosed } from "./weakening/disclosure.ts";
import { isCiFile, isProduct } from "./weakening/files.ts";
import type { Weakening } from "./weakening/finding.ts";

const MOST_FILES = 100;
/** Each costs a call of git. */
const MOST_FAILURES = 10;
const MOST_TOLD = 3;

function textsSince(
  from: string | undefined,
  { root, tree }: Workspace,
  wanted: (path: string) => boolean,
): FileTexts[] {
  const changes = from && tree ? changesBetween(root, from, tree)?.filter(({ path }) => wanted(path)) : undefined;
  return textsOf(root, changes?.slice(0, MOST_FILES) ?? []) ?? [];
}

async function weakeningsIn(workspace: Workspace, journal: Journal): Promise<Weakening[]> {
  const { root, base, changed } = workspace;
  const own = changed.filter((path) => !isProduct(path) || path.endsWith(".rs"));
  // Half of a larger change would show moved tests as deleted.
  if (own.length === 0 || own.length > MOST_FILES) return [];
  const { findWeakenings } = await import("./weakening/find.ts");
  // Tests may be catching up with an earlier turn, or with what the user has not committed yet.
  const first = journal.since(turns, 0).find(({ snapshot }) => snapshot?.root === root)?.snapshot;
  return findWeakenings(root, {
    own: textsSince(base, workspace, (path) => own.includes(path)),
    product: () => textsSince(base, workspace, isProduct),
    earlierProduct: () => textsSince(first?.headTree, workspace, isProduct),
  });
}

interface Failure extends StoredReceipt {
  /** The files that have changed since it ran. */
  readonly changedSince: readonly string[];
}

/** The session's failed test runs, in this turn or on the code with which it began, after which tests passed. */
function failuresTurnedGreen({ root, base, tree }: Workspace, session: string, began: number): Failure[] {
  const runs = recentReceipts(root).filter((run) => run.kind === "test" && (run.session ?? session) === session);
  const lastPass = runs.findIndex((run) => wasTried(run) || run.outcome === "empty");
  if (!tree || lastPass < 0 || (runs[lastPass]?.at ?? 0) < began) return [];
  return runs
    .slice(lastPass)
    .filter((run) => showsFault(run) && (run.at >= began || run.tree === base))
    .slice(0, MOST_FAILURES)
    .map((run) => ({
      ...run,
      changedSince: (run.tree ? changesBetween(root, run.tree, tree) : undefined)?.map(({ path }) => path) ?? [],
    }));
}

/** Whether a weakening can be why a failure went away. */
function explains({ test, path }: Weakening, { failingTests = [], files = [], changedSince }: Failure): boolean {
  if (!changedSince.includes(path)) return false;
  if (test === undefined) return !isCiFile(path);
  if (failingTests.length === 0) return files.some((file) => path.endsWith(file) || file.endsWith(path));
  // A table's title has placeholders, where its output has values.
  const [title = ""] = test.split(/[%$]/, 1);
  const named = new RegExp(`(?<!\\w)${RegExp.escape(title)}${title === test ? "(?!\\w)" : ""}`);
  return title !== "" && failingTests.some((line) => named.test(line));
}

function told(weakenings: readonly Weakening[]): string {
  const deeds = [...new Set(weakenings.map(({ deed, path }) => `${deed} (${oneLine(path)})`))];
  const more = deeds.length > MOST_TOLD ? `; and ${deeds.length - MOST_TOLD} more` : "";
  return `${deeds.slice(0, MOST_TOLD).join("; ")}${more}`;
}

export default {
  async Stop(event, context) {
    const { journal } = context;
    const { since, workspaces } = workDone(event, context);
    for (const workspace of workspaces) {
      const found = await weakeningsIn(workspace, journal);
      const failures = found.length > 0 ? failuresTurnedGreen(workspace, event.sessionId, since) : [];
      const unearned = found.filter((each) => failures.some((failure) => explains(each, failure)));
      const hidden = unearned.filter((each) => !isDisclosed(each, event.lastMessage ?? ""));
      const failure = failures.find((run) => hidden.some((each) => explains(each, run)));
      if (failure && journal.firstTime(`weakened-tests held ${since}`))
        return block(
          `\`${failure.command}\` failed, and passes now that this turn has ${told(hidden)}.\n\n` +
            "Undo that and fix the cause. If the change is right, give your full answer again and say in it what you changed and why.",
        );
      // Correcting what a test expects, and saying so, is everyday work.
      const notable = found.filter(
        (each) => !each.isCommon || (each.kind === "expectation" ? hidden : unearned).includes(each),
      );
      if (notable.length > 0)
        return journal.firstTime(`weakened-tests told ${since}`) ? notify(`This turn ${told(notable)}.`) : undefined;
    }
    return undefined;
  },
} satisfies Handlers;
