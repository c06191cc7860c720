import { errorMessage } from "../../system/errors.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { oneLine } from "../../system/wording.ts";
import { machineJournal } from "./journal.ts";
import { incidents } from "./streams.ts";

export function recordError(source: string, error: unknown): void {
  machineJournal().append(incidents, {
    kind: "error",
    source,
    message: redactSecrets(oneLine(errorMessage(error), 500)),
  });
}

/** For a part that carried on in a weaker way, such as the gate without a snapshot. */
export function recordFallback(source: string, message: string, root: string): void {
  machineJournal().append(incidents, { kind: "fallback", source, message: oneLine(message, 500), root });
}
