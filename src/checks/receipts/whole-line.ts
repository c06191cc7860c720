import type { Check } from "../check.ts";
import { commandsOf } from "../command-line.ts";
import { declaredCheck } from "../declared.ts";
import { exposureOf } from "../exposure.ts";
import { type Ending, type Judgement, judgeSteps } from "../outcome.ts";
import { recogniseCheck } from "../recognise.ts";
import { type Writes, writesOf } from "../writes.ts";
import { commandDraft, completed, lineDraft, worstOf } from "./draft.ts";
import { knownChecks, unlistedRunner } from "./line-checks.ts";
import type { Receipt } from "./receipt.ts";

const NO_CHECK: Check = { kind: "other", targets: [], filters: [] };
const IN_PLAIN_SIGHT = { decides: true, sharesStatus: false, output: "end", background: false } as const;

/** The line's status decides, except that a runner's summary can still spoil an exit status of 0. */
function judgeWhole(check: Check, parts: readonly Judgement[], ending: Ending): Judgement {
  const [own = { outcome: "unknown", line: "" }] = judgeSteps([{ check, exposure: IN_PLAIN_SIGHT }], ending);
  const worst = worstOf(parts.filter(({ outcome }) => outcome !== "unknown"));
  return worst && (worst.outcome !== "passed" || own.outcome === "passed") ? worst : own;
}

export interface Part {
  readonly receipt: Receipt;
  /** What the commands on either side of the check may write. */
  readonly before: readonly Writes[];
  readonly after: readonly Writes[];
}

/** The receipts for a line that fable itself ran: those of the checks in it, and the line's own. */
export async function lineReceipts(
  { line, name, cwd }: { readonly line: string; readonly name: string | undefined; readonly cwd: string },
  ending: Ending,
): Promise<{ readonly parts: readonly Part[]; readonly whole: Receipt }> {
  const commands = await commandsOf(line, cwd);
  const known = knownChecks(commands, true);
  const found = known.length > 0 ? known : unlistedRunner(commands, ending.output);
  const steps = found.map((each) => ({ ...each, exposure: exposureOf(each.command, commands) }));
  const judgements = judgeSteps(steps, ending);
  const check = name === undefined ? NO_CHECK : declaredCheck(name, commands);
  const whole = completed(lineDraft(check, line, cwd, name), {
    ...judgeWhole(check, judgements, ending),
    kind: undefined,
  });
  const writes = commands.map((command) => writesOf(command, recogniseCheck(command)));
  const parts = steps.flatMap((step, at) => {
    const judgement = judgements[at];
    if (!judgement || name !== undefined) return [];
    const position = commands.indexOf(step.command);
    const receipt = completed(commandDraft(step.check, step.command, cwd), judgement);
    return [{ receipt, before: writes.slice(0, position), after: writes.slice(position + 1) }];
  });
  return { parts, whole };
}
