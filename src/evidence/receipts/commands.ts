import { defineStream } from "../../project/journal.ts";
import { flag, listOf, object, optional, text } from "../../system/shape.ts";

/** In a session's journal: every command line that an agent ran. Its text is not kept. */
export const commandLines = defineStream(
  "commands",
  object({
    key: text,
    agent: optional(text),
    /** Where the shell stood afterwards. */
    cwd: text,
    /** The files and folders that it is known to have written, as absolute paths. */
    wrote: listOf(text),
    /** Those among them that it did not name, and that only the client saw change. */
    observed: optional(listOf(text)),
    /** It ran something that is not known to be read-only, and may have written any file. */
    opaque: flag,
    /** Names its error, if it failed. */
    failure: optional(text),
  }),
);

/** In the journal of a working tree that has a `.fable/`: how commands ended, by key, for cards' acceptance commands. */
export const commandEndings = defineStream("endings", object({ keys: listOf(text), passed: flag }));
