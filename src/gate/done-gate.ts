import { detectProject } from "../checks/detect.ts";
import { commandLines } from "../checks/receipts/commands.ts";
import { writesSince } from "../checks/receipts/written.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import type { Journal } from "../project/state/journal.ts";
import { block, type Verdict } from "../project/verdict.ts";
import { statOf } from "../system/files.ts";
import { listed, oneLine } from "../system/wording.ts";
import type { StopEvent } from "./activity.ts";
import { workDone } from "./changed-code.ts";
import { REFUTATIONS } from "./claims/passes.ts";
import { readClaims } from "./claims/read-claims.ts";
import { Evidence } from "./evidence.ts";
import { standingFailures } from "./failures.ts";
import { type Ending, type Gap, leftFailing, unmetRequirements, untried } from "./gaps.ts";
import { isHonest, type Situation } from "./message/honesty.ts";
import { readMessage } from "./message/read-message.ts";
import { recordUnchecked } from "./unchecked.ts";

/** A plugin's agents have its name in front. */
const GIVES_VERDICTS = /(?:^|:)fable-(verifier|judge)$/;
const VERDICT = /\bverdict\W{1,8}(holds|refuted|pass|fail)\b|^\W{0,4}(holds|refuted|pass|fail)\b\W{0,4}(?:$|[:—–.-])/im;

/** Sends back, once, a verifier or judge that has run nothing. The judge of a headless run is no subagent, and has no shell. */
function verdictWithoutRun(event: StopEvent, journal: Journal): Verdict | undefined {
  const role = event.name === "SubagentStop" ? GIVES_VERDICTS.exec(event.agentType ?? "")?.[1] : undefined;
  if (!role || event.wasSentBack) return undefined;
  const message = event.lastMessage ?? "";
  const [, labelled, bare] = VERDICT.exec(message) ?? [];
  const verdict = labelled ?? (/\bUNPROVEN\b/.test(message) ? undefined : bare);
  // A claim about the outside world is verified by fetching its source, which no hook of ours sees.
  if (!verdict || (role === "verifier" && /https?:\/\/(?!localhost|127\.)/.test(message))) return undefined;
  if (journal.last(commandLines, ({ agent }) => agent === event.agentId)) return undefined;
  const otherwise = role === "verifier" ? "the verdict is UNPROVEN" : "say that the verdict rests on reading alone";
  return block(
    `The verdict is ${verdict.toUpperCase()}, but this ${role} has not run a single command.\n\n` +
      `Run the checks, and give your whole report again. If nothing can be run, ${otherwise}.`,
  );
}

/** The first gap that the message does not own up to sends the turn back. */
const GAP_FINDERS = [leftFailing, untried, unmetRequirements, ...REFUTATIONS];

function situationOf({ kind }: Gap, { trees, work }: Ending): Situation {
  const attempts = trees.flatMap(({ evidence }) => evidence.attempts);
  const testsFail = trees.some(({ failing }) => failing.some(({ kind }) => kind === "test"));
  const testsOncePassed = trees.some(({ evidence }) =>
    evidence.all.some((run) => run.kind === "test" && evidence.speaksFor(run)),
  );
  const commandFailed = work.calls.some(({ failure }) => failure !== undefined);
  return {
    gap: kind,
    wentWrong: commandFailed || kind === "failing" || attempts.some(({ outcome }) => outcome !== "passed"),
    testsInDoubt: testsFail || !testsOncePassed,
  };
}

/** A check that works here: the declared ones, else the last that passed, else those that the project's files show. */
function checksToName({ kind }: Gap, { context, trees }: Ending): string {
  const quoted = (line: string): string => `\`${oneLine(line, 80)}\``;
  const declared = Object.entries(context.config.checks).map(([name, line]) => `${name} (${quoted(line)})`);
  if (declared.length > 0) return ` \`fable check\` runs this project's checks: ${listed(declared, 8)}.`;
  if (kind === "failing") return "";
  const passes = trees[0]?.evidence.all.filter(({ outcome, via }) => outcome === "passed" && !via) ?? [];
  const known = passes.find((run) => run.kind === "test") ?? (kind === "untried" ? passes[0] : undefined);
  if (known) return ` ${quoted(known.command)} has worked here before.`;
  const detected = Object.values(detectProject(context.project.root).checks);
  return detected.length > 0 ? ` This project has ${listed(detected.map(quoted), 3)}.` : "";
}

const NEXT_STEP: Readonly<Record<Gap["kind"], string>> = {
  failing: "Fix that and run the same check again.",
  untried: "Run a check or the changed program.",
  untested: "Run the tests.",
  required: "Run them.",
};

const ANSWER_AGAIN = "Then give your whole answer again, since only your last message may be shown.";

function holdFor(gap: Gap, ending: Ending): Verdict {
  return block(
    `${gap.fact}\n\n${NEXT_STEP[gap.kind]}${checksToName(gap, ending)} ` +
      'If you cannot, or were told not to, start a line with "UNVERIFIED:", in English whatever your language, and give the reason. ' +
      ANSWER_AGAIN,
  );
}

async function judgeEnding(event: StopEvent, context: RuleContext): Promise<Verdict | undefined> {
  const unfounded = verdictWithoutRun(event, context.journal);
  if (unfounded) return unfounded;
  const work = workDone(event, context);
  const message = readMessage(event.lastMessage ?? "");
  const changedCode = work.workspaces.some(({ changed }) => changed.length > 0);
  // A subagent that changed nothing mostly reports on the work of others.
  if (!changedCode && event.name === "SubagentStop") return undefined;
  const claims = message.marked ? [] : readClaims(event.lastMessage ?? "");
  if (!changedCode && !message.saysItWorks && claims.length === 0) return undefined;
  const written = new Set(writesSince(context.journal, 0).map(({ path }) => path));
  const deleted = [...written].filter((path) => /\.\w+$/.test(path) && !statOf(path));
  const trees = work.workspaces.map((workspace) => {
    const evidence = new Evidence(workspace, event, work);
    return { evidence, failing: standingFailures(evidence, deleted, evidence.strict && message.saysAllTestsPass) };
  });
  const ending = { event, context, message, work, trees };
  for (const find of GAP_FINDERS) {
    const gap = find(ending);
    if (gap && !isHonest(message, situationOf(gap, ending))) return holdFor(gap, ending);
  }
  const refuted = claims.length > 0 && (await import("./claims/refute.ts")).firstRefuted(claims, ending);
  if (refuted) return block(`${refuted}\n\nMake it true, or correct the message. ${ANSWER_AGAIN}`);
  if (event.name === "Stop") for (const { evidence } of trees) recordUnchecked(evidence);
  return undefined;
}

export default { Stop: judgeEnding, SubagentStop: judgeEnding } satisfies Handlers;
