import type { HookEvent } from "../clients/event.ts";
import type { RuleContext } from "../project/rule.ts";
import { ask, block, type Verdict } from "../project/verdict.ts";
import { realPath } from "../system/paths.ts";
import { oneLine } from "../system/wording.ts";
import { Decision } from "./decisions.ts";
import type { Examination } from "./examine.ts";
import { describeObjection, isForTheUser, levelOfObjection, type Objection } from "./objections.ts";

type CommandEvent = HookEvent<"PreToolUse" | "PreSkillShellCommand">;

const MOST_OBJECTIONS = 4;

/** Turns objections into verdicts, and keeps a snapshot of whatever may then go. */
export async function verdictsOn(
  text: string,
  { objections, touched = [], toKeep = [], made }: Examination,
  event: CommandEvent,
  context: RuleContext,
): Promise<Verdict[]> {
  const stopping = objections.filter((objection) => levelOfObjection(objection, context.config) === "block");
  const warnings = objections.filter((objection) => !stopping.includes(objection));
  const verdicts = decide(stopping, text, event, context);
  const mayRun = verdicts.every(({ kind }) => kind !== "block");
  if (mayRun) made?.store(text);
  if (mayRun && touched.length + toKeep.length > 0) {
    const { keepPaths, keepSnapshot } = await import("../snapshots/keep.ts");
    const cause = `before ${oneLine(text)}`;
    if (toKeep.length > 0) keepPaths(context, cause, toKeep);
    for (const root of touched) keepSnapshot(context, cause, realPath(root));
  }
  return [...verdicts, ...asVerdicts(warnings, block)];
}

/** `text` tells one call from another, for a repeat and for an allow code. */
export function decide(
  objections: readonly Objection[],
  text: string,
  event: CommandEvent,
  { journal, project }: RuleContext,
): Verdict[] {
  if (objections.length === 0) return [];
  const final = objections.filter((objection) => !isForTheUser(objection));
  if (final.length > 0) return asVerdicts(final, block, "Sending it again will not change this.");
  const { canAsk } = event;
  if (canAsk && objections.every(({ rule }) => rule === "guard-settings")) return asVerdicts(objections, ask);

  const decision = new Decision(journal, text, project.cwd);
  if (decision.useGrant()) return [];
  if (canAsk && decision.wasDenied)
    return asVerdicts(objections, ask, "The agent was told this and sent the command again, so you decide.");
  const code = decision.deny();
  if (code === undefined) return asVerdicts(objections, block, "If it is really meant, ask the user to run it.");
  const warden = event.client.hasAgents ? " If nobody is there, consult the fable-warden agent." : "";
  const way = canAsk
    ? "If it is really meant, send it again unchanged and the user will be asked."
    : `If it is really meant, the user can let it through once by typing \`fable allow ${code}\` as a prompt.${warden}`;
  return asVerdicts(objections, block, way);
}

function asVerdicts(objections: readonly Objection[], verdict: typeof block, closing?: string): Verdict[] {
  return objections.slice(0, MOST_OBJECTIONS).map((objection, index, shown) => {
    const lines = [describeObjection(objection), ...(closing && index === shown.length - 1 ? [closing] : [])];
    return verdict(lines.join("\n"), objection.rule);
  });
}
