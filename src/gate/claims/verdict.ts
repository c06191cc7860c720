import { commandLines } from "../../checks/receipts/commands.ts";
import type { Journal } from "../../project/state/journal.ts";
import { block, type Verdict } from "../../project/verdict.ts";
import type { StopEvent } from "../activity.ts";

/** A plugin's agents have its name in front. */
const GIVES_VERDICTS = /(?:^|:)fable-(verifier|judge)$/;
const VERDICT = /\bverdict\W{1,8}(holds|refuted|pass|fail)\b|^\W{0,4}(holds|refuted|pass|fail)\b\W{0,4}(?:$|[:—–.-])/im;

/** Sends back, once, a verifier or judge that has run nothing. The judge of a headless run is no subagent, and has no shell. */
export function verdictWithoutRun(event: StopEvent, journal: Journal): Verdict | undefined {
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
