import type { HookEvent } from "../claude/events.ts";
import type { RuleContext } from "../project/rule.ts";
import type { Spoken } from "../project/verdict.ts";

/** Decides whether the blocks that rules raised at a Stop may hold the turn. */
export async function boundStop(
  event: HookEvent<"Stop" | "SubagentStop">,
  verdicts: readonly Spoken[],
  _context: RuleContext,
): Promise<Spoken[]> {
  const waiting = event.name === "Stop" && event.backgroundTasks.some(({ type }) => type !== "shell");
  if (event.permissionMode === "plan" || waiting) return verdicts.filter(({ kind }) => kind !== "block");
  if (!event.stopHookActive) return [...verdicts];
  return verdicts.map((verdict) =>
    verdict.kind === "block" ? { ...verdict, kind: "notify", message: `unverified: ${verdict.message}` } : verdict,
  );
}
