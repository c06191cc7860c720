import { join } from "node:path";
import type { Handlers } from "../project/rule.ts";
import { Journal } from "../project/state/journal.ts";
import { notify, type Verdict } from "../project/verdict.ts";
import { safeFileName } from "../system/file-names.ts";
import { temporaryDirectory } from "../system/paths.ts";
import { keepSnapshot } from "./keep.ts";
import { turnStates, turns } from "./turns.ts";

/** With the state folder out of order, the temp folder remembers that the user has been told. */
function withoutState(sessionId: string): Verdict | undefined {
  if (!new Journal(() => join(temporaryDirectory(), `fable-${safeFileName(sessionId)}`)).firstTime("no state"))
    return undefined;
  return notify(
    "fable cannot write to its state folder, so the done gate and undo are off in this session. `fable doctor` says why.",
  );
}

export default {
  UserPromptSubmit({ sender, promptId, sessionId }, context) {
    const { journal } = context;
    const kept = keepSnapshot(context, "start of a turn");
    const state = journal.last(turnStates)?.state;
    const isInterjection =
      state === "sent back" && promptId !== undefined && promptId === journal.last(turns)?.promptId;
    const continues = state === "prompted" || isInterjection || undefined;
    if (sender === "user") journal.append(turns, { promptId, snapshot: kept?.snapshot, undoId: kept?.id, continues });
    return journal.append(turnStates, { state: "prompted" }) ? undefined : withoutState(sessionId);
  },
} satisfies Handlers;
