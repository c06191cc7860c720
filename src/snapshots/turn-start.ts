import { join } from "node:path";
import type { Handlers } from "../project/rule.ts";
import { Journal } from "../project/state/journal.ts";
import { notify, type Verdict } from "../project/verdict.ts";
import { safeFileName } from "../system/file-names.ts";
import { temporaryDirectory } from "../system/paths.ts";
import { keepSnapshot } from "./keep.ts";
import { turnStates, turns } from "./turns.ts";

const WAIVES_CHECKS =
  /\b(?:don['’]?t|do not|never|no need to|without) (?:run|running|execute) (?:the |any )?(?:tests|builds?|checks|anything)\b(?! (?:in|on|with|until|yet|twice|that|against|via)\b)|(?:不要|不用|别|无需)(?:跑|运行|执行)测试/i;

/** With the state folder out of order, the temp folder remembers that the user has been told. */
function withoutState(sessionId: string): Verdict | undefined {
  if (!new Journal(() => join(temporaryDirectory(), `fable-${safeFileName(sessionId)}`)).firstTime("no state"))
    return undefined;
  return notify(
    "fable cannot write to its state folder, so the done gate and undo are off in this session. `fable doctor` says why.",
  );
}

export default {
  UserPromptSubmit({ sender, prompt, promptId, sessionId }, context) {
    const { journal } = context;
    const kept = keepSnapshot(context, "start of a turn");
    const state = journal.last(turnStates)?.state;
    const isInterjection =
      state === "sent back" && promptId !== undefined && promptId === journal.last(turns)?.promptId;
    const continues = state === "prompted" || isInterjection || undefined;
    const waivesChecks = WAIVES_CHECKS.test(prompt) || undefined;
    if (sender === "user")
      journal.append(turns, { promptId, snapshot: kept?.snapshot, undoId: kept?.id, continues, waivesChecks });
    return journal.append(turnStates, { state: "prompted" }) ? undefined : withoutState(sessionId);
  },
} satisfies Handlers;
