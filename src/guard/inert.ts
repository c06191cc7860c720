const INERT_PROGRAM =
  /^(cd|ls|cat|echo|printf|grep|rg|head|tail|wc|sort|pwd|which|mkdir|touch|diff|jq|test|\[\[?|true|sleep|export|set|pytest|tsc|go|gcc)$/;
const INERT_CALL =
  /^(git (status|diff|log|show|fetch|rev-parse|ls-files|grep|blame)|(npm|pnpm|yarn|bun|cargo|make) (test|install|ci|build|check|run|lint|clippy))$/;
/** `yarn run rimraf` starts a package's binary, so only the usual names of scripts are taken on trust. */
const MAY_RUN_A_BINARY = /^(pnpm|yarn|bun) +run +(?!(test|build|lint|dev|start|check|format|types|typecheck)\b)/;

/** Quoted text in which neither bash nor PowerShell expands or escapes anything. */
const PLAIN_QUOTE = /'[ -&(-~]*'|"[ !#%-[\]^_a-~]*"/g;
const LONGEST_PLAIN_TEXT = 2000;

/** The commonest calls that have no effect to weigh. Knowing them here spares the loading of every program's entry. */
export function isInertCall(program: string, firstArgument: string | undefined): boolean {
  return INERT_PROGRAM.test(program) || INERT_CALL.test(`${program} ${firstArgument}`);
}

/**
 * Whether a text is nothing but inert calls in plain words, so that not even a parser has to be loaded for it.
 * Any expansion, redirection, escape or comment makes the answer no.
 */
export function isPlainlyInert(text: string): boolean {
  if (text.length > LONGEST_PLAIN_TEXT) return false;
  const bare = text.replace(PLAIN_QUOTE, "_").replace(/ 2>(&1|\/dev\/null)(?=[ ;|]|$)/g, "");
  if (!/^[\w ./=:,+*~&|;-]*$/.test(bare)) return false;
  return bare.split(/[&|;]+/).every((call) => {
    const [program = "", firstArgument] = call.trim().split(/ +/);
    const onlySaves = program === "git" && /^(add|commit)$/.test(firstArgument ?? "") && !text.includes("--amend");
    return onlySaves || (isInertCall(program, firstArgument) && !MAY_RUN_A_BINARY.test(call.trim()));
  });
}
