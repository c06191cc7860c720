import { join } from "node:path";
import { commandRules } from "../../clients/claude/headless-call.ts";
import { fablePath, readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { LEDGER_FILE } from "../../rounds/activation.ts";
import { readLedger } from "../../rounds/ledger/file.ts";
import { currentCard, openCards } from "../../rounds/ledger/ledger.ts";
import { parseLedger } from "../../rounds/ledger/parse.ts";
import { isPlaceholder, readMarkdown } from "../../rounds/markdown.ts";
import { Failure } from "../../system/errors.ts";
import { readTextFile } from "../../system/files.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";
import { oneLine } from "../../system/wording.ts";
import { type CheckResult, type Checks, describeResults } from "../checks.ts";
import { paragraphs, quoted } from "../client.ts";

const PROGRESS_FILE = "PROGRESS.md";
const BOOKKEEPING = [
  "status",
  "card list *",
  "card done *",
  "card defer *",
  "remember *",
  "checkpoint *",
  "heartbeat *",
];
const COMMITTING = ["git add *", "git commit *"];

export const RELAY_INSTRUCTION = `You are one session of a relay. Nobody is there to answer questions, and the next session knows only what you leave in files.
1. Read the plan and look at the state of the code. If a check is reported as failing, put that right first.
2. Take the first open milestone, and only that one. Finish it, and prove it by running its check.
3. Record it. Tick it in the plan with the command and its result, or close a card with \`fable card done ID\`. If you are blocked, write down on what. Never weaken a check. In a git repository, commit the files of the milestone, unless the plan says not to.
4. Only if no milestone is open and every done-condition holds, write a one-line summary to .fable/DONE. fable then runs the checks itself.
5. Stop, with a short report. Do not start the next milestone or another relay.`;

/** A template that nobody has filled in has only headings and comments. */
function isWritten(markdown = ""): boolean {
  return readMarkdown(markdown).lines.some(({ text }) => !text.startsWith("#") && !isPlaceholder(text));
}

/** The files that list the milestones. A PROGRESS.md outside `.fable/` counts only where there is nothing else. */
export function findPlan(project: Project): string[] {
  const ledger = readLedger(project);
  if (ledger.paused) throw new Failure(`The ledger is paused (${oneLine(ledger.paused)}). Run \`fable resume\` first.`);
  const inFable = [
    ...(isWritten(readFableFile(project, PROGRESS_FILE)?.text) ? [PROGRESS_FILE] : []),
    ...(ledger.cards.length > 0 ? [LEDGER_FILE] : []),
  ];
  if (inFable.length > 0) return inFable.map((name) => fablePath(project, name));
  const elsewhere = [join(project.root, PROGRESS_FILE), join(project.root, "docs", PROGRESS_FILE)].find(
    (path) => isWithin(realPath(path), project.root) && isWritten(readTextFile(path)?.text),
  );
  if (elsewhere) return [elsewhere];
  throw new Failure(
    "A relay needs milestones. Write the goal and a checklist to .fable/PROGRESS.md, or add cards with `fable card add`.",
  );
}

/** The boxes of the plan that are neither ticked nor deferred. */
export function openMilestones(plan: readonly string[]): string[] {
  return plan.flatMap((path) => openCards(parseLedger(readTextFile(path)?.text ?? ""))).map(({ text }) => text);
}

/** The checks, the acceptance commands of the cards that are open now, and the commands that record a milestone. */
export function relayPermissions(project: Project, checks: Checks): string[] {
  const acceptance = openCards(readLedger(project)).flatMap((card) => card.acceptance ?? []);
  const commands = [...new Set(acceptance), ...BOOKKEEPING.map((words) => `fable ${words}`), ...COMMITTING];
  return [...checks.permissions, ...commands.flatMap(commandRules)];
}

interface Briefing {
  readonly plan: readonly string[];
  readonly checks: Checks;
  readonly failed: readonly CheckResult[];
  /** The session before this one did not reach its end. */
  readonly brokeOff: boolean;
  /** What was still open when the session before this one claimed to be done. */
  readonly leftOpen: readonly string[];
}

export function brief(project: Project, { plan, checks, failed, brokeOff, leftOpen }: Briefing): string {
  const card = currentCard(readLedger(project));
  return paragraphs(
    `The plan is in ${plan.map((path) => portableRelative(project.root, path)).join(" and ")}.`,
    card && `The first open card:\n${quoted("card", `${card.id}. ${card.text}`)}`,
    checks.describe(project),
    brokeOff && "The last session broke off, so its work may be half done.",
    leftOpen.length > 0 &&
      `.fable/DONE was taken back, because these are still open:\n${quoted("milestones", leftOpen.slice(0, 20).join("\n"))}`,
    failed.length > 0 && `After the last session, these checks did not pass:\n${describeResults(failed)}`,
  );
}
