import { onlyLooks, type PlainCall, plainCalls } from "../shell/plain.ts";

const INERT_PROGRAM = /^(printf|sort|mkdir|touch|\[\[?|export|set|pytest|tsc|go|gcc)$/;
const INERT_CALL = /^(git fetch|(npm|pnpm|yarn|bun|cargo|make) (test|install|ci|build|check|run|lint|clippy))$/;
/** `yarn run rimraf` starts a package's binary, so only the usual names of scripts are taken on trust. */
const MAY_RUN_A_BINARY = /^(pnpm|yarn|bun) run (?!(test|build|lint|dev|start|check|format|types|typecheck)\b)/;

/** The commonest calls that have no effect to weigh. Knowing them here spares the loading of every program's entry. */
export function isInertCall(call: PlainCall): boolean {
  return (
    onlyLooks(call) || INERT_PROGRAM.test(call.program) || INERT_CALL.test(`${call.program} ${call.args[0]?.text}`)
  );
}

function needsNoParser(call: PlainCall): boolean {
  const { program, args } = call;
  if (program === "git" && (args[0]?.text === "add" || args[0]?.text === "commit")) {
    return !args.some(({ text }) => text.startsWith("--am"));
  }
  return isInertCall(call) && !MAY_RUN_A_BINARY.test(`${program} ${args[0]?.text} ${args[1]?.text}`);
}

/** Whether a text is nothing but inert calls in plain words, or calls that only save work. */
export function isPlainlyInert(text: string): boolean {
  return plainCalls(text)?.every(needsNoParser) === true;
}
