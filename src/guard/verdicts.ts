import type { HookEvent } from "../clients/event.ts";
import type { RuleContext } from "../project/rule.ts";
import { ask, block, type Verdict } from "../project/verdict.ts";
import { realPath } from "../system/paths.ts";
import { oneLine } from "../system/wording.ts";
import { Decision } from "./decisions.ts";
import type { Examination } from "./examine.ts";
import { describeObjection, isForTheUser, levelOfObjection, type Objection } from "./objection.ts";

type CommandEvent = HookEvent<"PreToolUse" | "PreSkillShellCommand">;

const MOST_OBJECTIONS = 4;
const UNATTENDED = "If nobody is there to answer, consult the fable-warden agent.";

/** Turns objections into verdicts, and keeps a snapshot of whatever may then go. */
export async function verdictsOn(
  text: string,
  { objections, touched }: Examination,
  event: CommandEvent,
  context: RuleContext,
): Promise<Verdict[]> {
  const stopping = objections.filter((objection) => levelOfObjection(objection, context.config) === "block");
  const warnings = objections.filter((objection) => !stopping.includes(objection));
  const verdicts = decide(stopping, text, event, context);
  if (touched.length > 0 && verdicts.every(({ kind }) => kind !== "block")) {
    const { keepSnapshot } = await import("../snapshots/undo/keep.ts");
    for (const root of touched) keepSnapshot(context, `before ${oneLine(text)}`, realPath(root));
  }
  return [...verdicts, ...asVerdicts(warnings, block)];
}

function decide(
  objections: readonly Objection[],
  text: string,
  event: CommandEvent,
  { journal, project }: RuleContext,
): Verdict[] {
  if (objections.length === 0) return [];
  const final = objections.filter((objection) => !isForTheUser(objection));
  if (final.length > 0) return asVerdicts(final, block, "Sending it again will not change this.");
  // A skill's inline command has no permission prompt to fall back on.
  const hasPrompt = event.name === "PreToolUse";
  if (hasPrompt && objections.every(({ rule }) => rule === "guard-settings")) return asVerdicts(objections, ask);

  const decision = new Decision(journal, text, project.cwd);
  if (decision.useGrant()) return [];
  const { canAsk } = event;
  if (canAsk && decision.wasDenied)
    return asVerdicts(objections, ask, "It was denied once and sent again, so the user decides.");
  const code = decision.deny();
  if (code === undefined) return asVerdicts(objections, block, "If it is really meant, ask the user to run it.");
  const way = canAsk
    ? "If it is really meant, send the same command again and the user will be asked."
    : `If it is really meant, the user can let it through once by typing \`fable allow ${code}\` as a prompt.`;
  return asVerdicts(objections, block, `${way} ${UNATTENDED}`);
}

function asVerdicts(objections: readonly Objection[], verdict: typeof block, closing?: string): Verdict[] {
  return objections.slice(0, MOST_OBJECTIONS).map((objection, index, shown) => {
    const lines = [describeObjection(objection), ...(closing && index === shown.length - 1 ? [closing] : [])];
    return verdict(lines.join("\n"), objection.rule);
  });
}
