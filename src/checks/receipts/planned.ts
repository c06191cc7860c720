import { defineStream } from "../../project/state/journal.ts";
import { flag, type Infer, listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { CHECK_KINDS } from "../check.ts";
import { type Ending, judgeSteps } from "../outcome.ts";
import { completed, worstOf } from "./draft.ts";
import { type Receipt, RUN_FIELDS } from "./receipt.ts";

const stepShape = object({
  check: object({ kind: oneOf(...CHECK_KINDS), buildsToo: optional(flag) }),
  exposure: object({
    decides: flag,
    sharesStatus: flag,
    output: oneOf("end", "start", "part", "none"),
    background: flag,
    fallback: optional(flag),
    conditional: optional(oneOf("alone", "amid-others")),
    signOfRun: optional(text),
    statusEcho: optional(listOf(text)),
    failureEcho: optional(text),
    ownWords: optional(listOf(text)),
    headLines: optional(number),
  }),
});

const planShape = object({
  steps: listOf(stepShape),
  /** Each takes the worst outcome of the steps at its positions, and goes to the journal of its root. */
  drafts: listOf(object({ root: text, positions: listOf(number), draft: object(RUN_FIELDS) })),
});

/** The receipts that a command line will leave, once it is known how the line ended. */
export type Plan = Infer<typeof planShape>;

/** In a session's journal: command lines with checks in them that went to the background. */
export const backgroundPlans = defineStream("background-checks", object({ task: text, plan: planShape }));

export function receiptsFrom({ steps, drafts }: Plan, ending: Ending): { root: string; receipt: Receipt }[] {
  const judgements = judgeSteps(steps, ending);
  return drafts.flatMap(({ root, positions, draft }) => {
    const worst = worstOf(positions.flatMap((at) => judgements[at] ?? []));
    return worst ? [{ root, receipt: completed(draft, worst) }] : [];
  });
}
