import { onlyLooks, type PlainCall, plainCalls } from "../shell/plain.ts";

const INERT_PROGRAM = /^(mkdir|touch|\[\[?|export|set|pytest|ruff|mypy|tsc|eslint|jest|vitest|go|gcc)$/;
const INERT_CALL = /^(git fetch|(npm|pnpm|yarn|bun|cargo|make) (test|install|ci|build|check|run|lint|clippy))$/;
/** `yarn run rimraf` starts a package's binary, so only the usual names of scripts are taken on trust. */
const MAY_RUN_A_BINARY = /^(pnpm|yarn|bun) run (?!(test|build|lint|dev|start|check|format|types|typecheck)\b)/;
const SAVES_WORK = /^git (add|commit)( |$)/;
/** Inert only where the whole text is, since a script could otherwise have been written or downloaded just before. */
const RUNS_OWN_CODE = /^(node|python3?) \w[\w./-]*$|^(npx (tsc|eslint|jest|vitest)|(python3? -m|uv run) pytest)( |$)/;

/** The commonest calls that have no effect to weigh. Knowing them here spares the loading of every program's entry. */
export function isInertCall(call: PlainCall): boolean {
  return (
    onlyLooks(call) || INERT_PROGRAM.test(call.program) || INERT_CALL.test(`${call.program} ${call.args[0]?.text}`)
  );
}

function needsNoParser(call: PlainCall): boolean {
  let words = call.program;
  for (const { text } of call.args) words += ` ${text}`;
  if (SAVES_WORK.test(words)) return !words.includes(" --am");
  return RUNS_OWN_CODE.test(words) || (isInertCall(call) && !MAY_RUN_A_BINARY.test(words));
}

/** Whether a text is nothing but inert calls in plain words, or calls that only save work. */
export function isPlainlyInert(text: string): boolean {
  return plainCalls(text)?.every(needsNoParser) === true;
}
