import { checkStates, describeState } from "../../checks/receipts/states.ts";
import type { RuleContext } from "../../project/rule.ts";
import { beginnings } from "../../project/state/streams.ts";
import { changesBetween } from "../../snapshots/changes.ts";
import { edits } from "../../snapshots/edits.ts";
import { currentSnapshot } from "../../snapshots/snapshot.ts";
import { turns } from "../../snapshots/turns.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { listed, oneLine } from "../../system/wording.ts";
import { uncommittedFiles } from "../working-tree.ts";

const FILES_ROOM = 600;
const MOST_CHECKS = 5;

/** As many as fit, and a count of the rest. */
function fileLine(label: string, paths: readonly string[]): string[] {
  let most = Math.min(paths.length, 40);
  while (most > 1 && listed(paths, most).length > FILES_ROOM) most--;
  return paths.length > 0 ? [`${label}: ${listed(paths, most)}`] : [];
}

/** The edit tools' files, the latest first, and then whatever else differs from the first snapshot. */
function changedInSession(context: RuleContext): string[] {
  const { project, journal } = context;
  const start = journal.last(beginnings)?.at ?? 0;
  const root = project.gitRoot ?? project.root;
  const edited = journal
    .since(edits, start)
    .reverse()
    .map(({ path }) => (isWithin(path, root) ? portableRelative(root, path) : path));
  const first = journal.since(turns, start).find(({ snapshot }) => snapshot?.root === root)?.snapshot;
  const now = first && currentSnapshot(context);
  const differing = (first && now && changesBetween(root, first.tree, now.tree)) || [];
  return [...new Set([...edited, ...differing.map(({ path }) => path)])];
}

/** Failures first, because those must not be lost to the limit. */
function checkLines(sessionId: string, { project, config }: RuleContext, hasChanges: boolean): string[] {
  const checks = checkStates(project, config)
    .filter(({ receipt }) => receipt?.session === sessionId)
    .sort((a, b) => Number(b.state === "failed") - Number(a.state === "failed"));
  if (checks.length === 0) return hasChanges ? ["Checks: none has been run in this session."] : [];
  const lines = checks.slice(0, MOST_CHECKS).map((check) => {
    const detail = check.state === "failed" && check.receipt?.line ? ` (${oneLine(check.receipt.line, 100)})` : "";
    return `- \`${oneLine(check.command, 60)}\`: ${describeState(check)}${detail}`;
  });
  return ["Checks:", ...lines, ...(checks.length > MOST_CHECKS ? ["- `fable status` shows the rest."] : [])];
}

/** The files changed and the state of the checks, from records rather than from the summary. */
export async function describeWork(sessionId: string, context: RuleContext): Promise<string> {
  const changed = changedInSession(context);
  const uncommitted = (uncommittedFiles(context.project) ?? []).map(({ path }) => path);
  const known = new Set(changed);
  return [
    ...fileLine("Files changed in this session", changed),
    ...fileLine(
      changed.length > 0 ? "Also uncommitted" : "Uncommitted files",
      uncommitted.filter((path) => !known.has(path)),
    ),
    ...checkLines(sessionId, context, changed.length + uncommitted.length > 0),
  ].join("\n");
}
