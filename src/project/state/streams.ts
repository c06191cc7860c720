import { listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { defineStream } from "./journal.ts";

/** In a session's journal: every hook call, as it starts. */
export const hookCalls = defineStream(
  "calls",
  object({
    event: text,
    /** Absent in what 0.1.0 wrote, which is Claude Code's. */
    client: optional(text),
    /** Names the payload, to tell when two registrations deliver the same event. */
    digest: text,
    /** Names the registration that started this hook. */
    via: text,
    pid: number,
    /** When its process started, which is after all that the tool call wrote. */
    began: optional(number),
    root: text,
    missing: optional(listOf(text)),
  }),
);

/** In a session's journal: where a conversation began. From here on, the journal has all of it. */
export const beginnings = defineStream("beginnings", object({ source: oneOf("startup", "clear") }));

/** In a session's journal: everything that a rule said. */
export const firedVerdicts = defineStream(
  "verdicts",
  object({
    event: text,
    rule: text,
    kind: oneOf("block", "ask", "advise", "notify"),
    message: text,
    /** The command or file that it was about. */
    subject: optional(text),
    /** Names that command exactly, as the record of command lines does. */
    key: optional(text),
    /** Absent for Claude Code before fable had other clients. */
    client: optional(text),
    agent: optional(text),
  }),
);

/** In the machine's journal, for `fable doctor`: a rule that threw, or a part that fell back to a weaker way. */
export const incidents = defineStream(
  "incidents",
  object({ kind: oneOf("error", "fallback"), source: text, message: text, root: optional(text) }),
);

/** In the machine's journal: each `fable uninstall`, so that a running session lets its hooks go. */
export const uninstalls = defineStream("guard-uninstalls", object({}));
