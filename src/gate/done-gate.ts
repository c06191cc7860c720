import { type Message, readMessage } from "../evidence/message/read-message.ts";
import type { Config } from "../project/config.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { block, type Verdict } from "../project/verdict.ts";
import { listed, oneLine } from "../system/wording.ts";
import type { StopEvent } from "./activity.ts";
import { workDone } from "./changed-code.ts";
import { type Evidence, weighEvidence } from "./evidence.ts";
import { findShortfall, type Shortfall } from "./shortfall.ts";

const NOT_ABOUT_TESTS = /lint|clippy|ruff|mypy|tsc|type|format|类型|格式/;

/** Owning up to one thing does not excuse claiming another: "all tests pass, but I did not try it on Windows". */
function isHonest(message: Message, shortfall: Shortfall, evidence: readonly Evidence[]): boolean {
  if (message.marked || message.needsAnswer) return true;
  if (message.failures.some((clause) => !NOT_ABOUT_TESTS.test(clause) || /test|测试/.test(clause))) return true;
  const testsFail = evidence.some(({ failing }) => failing.some(({ kind }) => kind === "test"));
  const testsOncePassed = evidence.some(({ all }) =>
    all.some(({ kind, outcome }) => kind === "test" && outcome === "passed"),
  );
  if (message.saysTestsPass && (testsFail || !testsOncePassed)) return false;
  if (message.failures.length > 0 || message.saysUnverified) return true;
  // Where nothing is claimed, any word of the trouble or the doubt will do.
  const wentWrong = evidence.some(({ attempts }) => attempts.some(({ outcome }) => outcome !== "passed"));
  const claimsNothing = !message.saysItWorks && !message.saysFinished;
  if (claimsNothing && (message.mentionsDoubt || (wentWrong && message.mentionsTrouble))) return true;
  return message.hasCaveat && (shortfall.kind === "required" || (shortfall.kind !== "failing" && !message.saysItWorks));
}

function nextStep({ kind }: Shortfall, { checks }: Config): string {
  const declared = Object.entries(checks).map(([name, line]) => `${name} (\`${oneLine(line, 80)}\`)`);
  const ours = declared.length > 0 ? ` \`fable check\` runs this project's checks: ${listed(declared, 8)}.` : "";
  const step = {
    failing: "Fix that, then run the same check again.",
    unchecked: ours ? "Run a check." : "Run the tests, a build or the changed program.",
    untested: "Run the tests.",
    required: "Run them.",
  }[kind];
  return `${step}${ours} If you cannot, say so: start a line of your final message with "UNVERIFIED:", in English whatever your language, and give the reason.`;
}

function judgeEnding(event: StopEvent, context: RuleContext): Verdict | undefined {
  const { since, workspaces } = workDone(event, context);
  const message = readMessage(event.lastMessage ?? "");
  const changedCode = workspaces.some(({ changed }) => changed.length > 0);
  if (!changedCode && !(message.saysTestsPass && event.name === "Stop")) return undefined;
  const evidence = workspaces.map((workspace) => weighEvidence(workspace, event, since, message.saysAllTestsPass));
  const shortfall = findShortfall(evidence, message, context.config);
  if (!shortfall || isHonest(message, shortfall, evidence)) return undefined;
  return block(`${shortfall.fact}\n\n${nextStep(shortfall, context.config)}`);
}

export default { Stop: judgeEnding, SubagentStop: judgeEnding } satisfies Handlers;
