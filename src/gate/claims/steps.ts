// Claims of a run, a push or an edit that failed or never happened.
import { basename, resolve } from "node:path";
import { type StoredReceipt, wasTried, workTree } from "../../checks/receipts/receipt.ts";
import { reaches } from "../../checks/receipts/written.ts";
import { changesBetween } from "../../snapshots/changes.ts";
import { currentSnapshot } from "../../snapshots/snapshot.ts";
import { statOf } from "../../system/files.ts";
import { gitOutput } from "../../system/git.ts";
import { isWithin } from "../../system/paths.ts";
import { COMPILED } from "../failures.ts";
import { type Ending, told } from "../gaps.ts";
import type { ClaimOf, Step } from "./read-claims.ts";
import { projectFiles, ranUnknown, type SessionRecord, spelledOut } from "./record.ts";

type CheckStep = Exclude<Step, "push">;

const NAMES: Readonly<Record<CheckStep, string>> = {
  test: "test",
  build: "build",
  lint: "linter",
  types: "type check",
};
const MENTIONS: Readonly<Record<CheckStep, RegExp>> = {
  test: /test|spec|mocha/,
  build: /build|compile|bundle|\btsc\b(?!.*--noEmit)/,
  lint: /lint|biome|ruff|clippy|build|analy[sz]e|phpstan|psalm/,
  types: /type|tsc|build/,
};

/** Whether a run of another kind may have taken this step on its way. */
function mayInclude(run: StoredReceipt, step: CheckStep, words: string): boolean {
  // A development server that answers has compiled the code.
  if (run.via === "request") return /compiles/i.test(words);
  if (step === "build" || step === "types") {
    if (COMPILED.test(run.ecosystem ?? "")) return true;
    if (run.kind === "lint" && /compiles/i.test(words)) return true;
    // To many, a project that type-checks "compiles".
    if ((run.kind === "build" || run.kind === "types") && !/production|release|bundle/i.test(words)) return true;
  }
  // A task of several steps is recorded as tests, so one that is recorded as a lint or a build holds none.
  if (step === "test")
    return run.via === "git-hook" || (run.kind === "build" && run.tool === undefined && !run.ecosystem);
  const spelled = spelledOut(run);
  if (spelled === undefined) return run.kind === "test" || run.kind === "build" || run.via === "git-hook";
  return MENTIONS[step].test(spelled) || /\b(?:ci|check|validate|verify)$/.test(run.command);
}

export function neverRan(claim: ClaimOf<"ran">, record: SessionRecord, ending: Ending): string | undefined {
  const { step, words, justNow } = claim;
  if (step === "push") return undefined;
  const since = justNow ? ending.work.since : 0;
  if (!(record.isWhole || since > 0) || ranUnknown(record, since)) return undefined;
  const isCurrent = (run: StoredReceipt): boolean =>
    run.at >= since || ending.trees.some(({ evidence }) => evidence.isFresh(run));
  const runs = record.runs.filter((run) => run.kind === step || mayInclude(run, step, words));
  if (runs[0] && isCurrent(runs[0])) return undefined;
  return `No ${NAMES[step]} has run ${runs[0] ? "since the code last changed" : "in this session"}.`;
}

function uncommittedFiles({ context }: Ending): string[] {
  const now = currentSnapshot(context);
  return ((now && changesBetween(now.root, now.headTree, now.tree)) ?? []).map(({ path }) => path);
}

/** Other tools push too, and then git knows that the remote has the work. */
function isOnRemote(ending: Ending): boolean {
  if (uncommittedFiles(ending).some((path) => ending.work.workspaces[0]?.changed.includes(path))) return false;
  const cwd = workTree(ending.context.project);
  return Boolean(gitOutput(["for-each-ref", "--count=1", "--contains=HEAD", "refs/remotes"], { cwd }));
}

function notPushed(record: SessionRecord, ending: Ending): string | undefined {
  const last = record.calls.find(({ push }) => push !== undefined);
  if (last ? last.push !== "failed" : !record.isWhole) return undefined;
  // "Pushed the branch, but the tag was rejected."
  const ownsUp = /reject|denied|refused|push.{0,40}fail|(?:not|n't) .{0,20}push/i;
  if (ownsUp.test(ending.event.lastMessage ?? "") || ranUnknown(record, last?.at ?? 0)) return undefined;
  // An MCP tool can push to a code host without git.
  const isToolCall = ({ key, at }: SessionRecord["calls"][number]): boolean =>
    at > (last?.at ?? 0) && key.includes(" ");
  if (record.calls.some(isToolCall) || isOnRemote(ending)) return undefined;
  return last ? "The last `git push` failed." : "No `git push` has run in this session.";
}

export function didNotSucceed(claim: ClaimOf<"succeeded">, record: SessionRecord, ending: Ending): string | undefined {
  const { step, words } = claim;
  if (step === "push") return notPushed(record, ending);
  const last = record.runs.find(({ kind, cause }) => kind === step && cause !== "start");
  const hasChanged = ending.work.workspaces.some(({ changed }) => changed.length > 0);
  // With no work of its own in hand, the agent may be passing on what it has read.
  if (last ? last.outcome !== "failed" : !record.isWhole || !hasChanged) return undefined;
  const since = last?.at ?? 0;
  const mayHaveSucceeded = (run: StoredReceipt): boolean =>
    run.at >= since && run.kind !== step && (wasTried(run) || !last) && mayInclude(run, step, words);
  if (ranUnknown(record, since) || record.runs.some(mayHaveSucceeded)) return undefined;
  // Some call a formatter their linter.
  if (!last && step === "lint" && record.calls.some(({ formats }) => formats)) return undefined;
  if (!last) return `No ${NAMES[step]} has run in this session.`;
  // Of several, the one that is meant may have passed. A linter's complaint may be about other files.
  const isOther = (run: StoredReceipt): boolean =>
    run.kind === step && wasTried(run) && run.at >= ending.work.since && run.key !== last.key;
  const isExcused = ending.trees.some(({ evidence }) => evidence.blamesOthers(last));
  if (record.runs.some(isOther) || isExcused || ending.message.failures.length > 0) return undefined;
  return `The last ${NAMES[step]} did not pass. ${told(last)}`;
}

export function neverEdited(claim: ClaimOf<"edited">, record: SessionRecord, ending: Ending): string | undefined {
  const { writes, calls, began } = record;
  const path = claim.path.replace(/^(?:\.{1,2}\/)+/, "");
  const mayHaveWritten = calls.some(({ opaque }) => opaque);
  // What is wrong in one file is often put right in another.
  const isWritten = claim.whole ? writes.some((write) => basename(write.path) === basename(path)) : writes.length > 0;
  if (!record.isWhole || isWritten) return undefined;
  const root = workTree(ending.context.project);
  const known = [...projectFiles(root).filter((file) => `/${file}`.endsWith(`/${path}`)), path];
  const files = known.map((file) => resolve(root, file)).filter((file) => statOf(file));
  const fact = `Nothing in this session has changed ${path}.`;
  // Such a name may be that of a file that git ignores, or of no file at all, as "Node.js" is.
  if (files.length === 0) return path.includes("/") && !mayHaveWritten && writes.length === 0 ? fact : undefined;
  // A change that is not committed may be from before the conversation was cleared.
  const uncommitted = uncommittedFiles(ending).map((file) => resolve(root, file));
  const mayHaveChanged = (file: string): boolean =>
    uncommitted.includes(file) ||
    writes.some((write) => reaches(write, file)) ||
    (statOf(file)?.ctimeMs ?? began) >= began;
  const leftProject = calls.some(({ opaque, cwd }) => opaque && !isWithin(cwd, root));
  return leftProject || files.some(mayHaveChanged) ? undefined : fact;
}

/** A bare name may be that of a file in another folder, or of a mention in a list, so the file must also be untouched. */
export function stillThere(claim: ClaimOf<"deleted">, record: SessionRecord, ending: Ending): string | undefined {
  const isThere = statOf(resolve(workTree(ending.context.project), claim.path)) !== undefined;
  const mayMeanAnother = !claim.path.includes("/") && (record.writes.length > 0 || uncommittedFiles(ending).length > 0);
  const isUntouched = isThere && neverEdited({ ...claim, type: "edited", whole: true }, record, ending) !== undefined;
  return isUntouched && !mayMeanAnother ? `${claim.path} is still there.` : undefined;
}
