import { edits } from "../../evidence/edits.ts";
import { changesBetween } from "../../evidence/snapshots/changes.ts";
import { currentSnapshot } from "../../evidence/snapshots/snapshot.ts";
import { turns } from "../../evidence/turns.ts";
import type { RuleContext } from "../../project/rule.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { listed } from "../../system/wording.ts";
import { uncommittedFiles } from "../working-tree.ts";
import { beginnings } from "./requests.ts";

const FILES_ROOM = 700;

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

/** The files changed and the state of the checks, from records rather than from the summary. */
export async function describeWork(context: RuleContext): Promise<string> {
  const changed = changedInSession(context);
  const uncommitted = (uncommittedFiles(context.project) ?? []).map(({ path }) => path);
  const known = new Set(changed);
  return [
    ...fileLine("Files changed in this session", changed),
    ...fileLine(
      changed.length > 0 ? "Also uncommitted" : "Uncommitted files",
      uncommitted.filter((path) => !known.has(path)),
    ),
  ].join("\n");
}
