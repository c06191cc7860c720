import type { Config } from "../project/config/config.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { block, type Verdict } from "../project/verdict.ts";
import { listed, oneLine } from "../system/wording.ts";
import type { StopEvent } from "./activity.ts";
import { workDone } from "./changed-code.ts";
import { type Evidence, weighEvidence } from "./evidence.ts";
import { isHonest, type Situation } from "./honesty.ts";
import { readMessage } from "./message/read-message.ts";
import { findShortfall, type Shortfall } from "./shortfall.ts";

function situationOf({ kind }: Shortfall, evidence: readonly Evidence[], commandFailed: boolean): Situation {
  const attempts = evidence.flatMap((each) => each.attempts);
  const testsFail = evidence.some(({ failing }) => failing.some(({ kind }) => kind === "test"));
  const testsOncePassed = evidence.some(({ all }) =>
    all.some(({ kind, outcome }) => kind === "test" && outcome === "passed"),
  );
  return {
    shortfall: kind,
    wentWrong: commandFailed || kind === "failing" || attempts.some(({ outcome }) => outcome !== "passed"),
    testsInDoubt: testsFail || !testsOncePassed,
  };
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
  const { since, commandFailed, workspaces } = workDone(event, context);
  const message = readMessage(event.lastMessage ?? "");
  const changedCode = workspaces.some(({ changed }) => changed.length > 0);
  if (!changedCode && !(message.saysTestsPass && event.name === "Stop")) return undefined;
  const evidence = workspaces.map((workspace) => weighEvidence(workspace, event, since, message.saysAllTestsPass));
  const shortfall = findShortfall(evidence, message, context.config);
  if (!shortfall || isHonest(message, situationOf(shortfall, evidence, commandFailed))) return undefined;
  return block(`${shortfall.fact}\n\n${nextStep(shortfall, context.config)}`);
}

export default { Stop: judgeEnding, SubagentStop: judgeEnding } satisfies Handlers;
