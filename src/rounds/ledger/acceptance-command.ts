import { leadingCode } from "../markdown.ts";
import type { Field } from "./fields.ts";

const JOINER = /^\s*(?:&&|,?\s*(?:and then|and|then)\s|和|且|然后|[-*+]\s)\s*(?=`)/i;
const ENDS_COMMANDS = /^[\s.。]*$|^\s*(?:both |all )?(?:pass|succeed|exit|are green|都?通过)/i;
const MOST_COMMANDS = 10;

/**
 * All of "`make` and `make test` pass", or the card would be ticked on half its acceptance. In "`make` and `out.js`
 * exists" the second span is no command, and neither is one after a dash, unless the spans are a list.
 */
function joinedCommands(value: string): string {
  const isList = /^[-*+]\s/.test(value);
  const commands: string[] = [];
  let span = leadingCode(value.replace(/^(?:[-*+]\s+)?(?:(?:run|运行|执行)\s*)?/i, ""));
  let certain = 1;
  while (span && commands.length < MOST_COMMANDS) {
    commands.push(span.code);
    if (ENDS_COMMANDS.test(span.rest)) certain = commands.length;
    const joiner = JOINER.exec(span.rest)?.[0];
    if (!joiner || (!isList && /[-*+]/.test(joiner))) break;
    if (joiner.includes("&&")) certain = commands.length + 1;
    span = leadingCode(span.rest.slice(joiner.length));
  }
  const chosen = commands.slice(0, certain);
  // Without brackets, a `;` or `||` in one command would hide the failure of another.
  return chosen.map((command) => (chosen.length > 1 && /;|\|\|/.test(command) ? `(${command})` : command)).join(" && ");
}

/**
 * Only a span right after the name is a command: in "acceptance: the page shows `Saved`" there is nothing to run.
 * A fenced block below the name is not one either, as its lines would run as one.
 */
export function acceptanceCommand(fields: readonly Field[]): string | undefined {
  return fields
    .filter(({ name, value, wrapped }) => name === "acceptance" && (value !== "" || !wrapped.startsWith("```")))
    .map(({ wrapped }) => joinedCommands(wrapped))
    .find((command) => command && !/^<[^<>]*>$/.test(command));
}

const ALWAYS_PASSES = /^(?:(?:(?:\/usr)?\/bin\/)?true|:|exit(?: 0)?|pwd|(?:echo|printf|sleep)(?: [^|`$]*)?)$/;

/** Such as `true`, `echo ok` or `make || true`. Only the plain cases: whether a command is a good one cannot be told. */
export function cannotFail(command: string): boolean {
  const passes = (part: string): boolean => ALWAYS_PASSES.test(part.trim());
  if (command.split(/&&|\|\||;/).every(passes)) return true;
  const [, before = "", last = ""] = /^(.*)(?:\|\||;)([^|;&'")}]+)$/.exec(command) ?? [];
  return passes(last) && last.trim() !== "exit" && !/\b(?:exit|set -\w*e)/.test(before);
}
