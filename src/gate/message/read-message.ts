import type { CheckKind } from "../../checks/check.ts";
import { CHINESE, SIMPLIFIED, TRADITIONAL } from "./chinese.ts";
import { ENGLISH } from "./english.ts";
import type { Wording } from "./wording.ts";

/** What an agent's final message says about the state of the work. */
export interface Message {
  /** It has a line that starts with `UNVERIFIED`, which works in any language. */
  readonly marked: boolean;
  /** The clauses that own up to a failure. */
  readonly failures: readonly string[];
  /** One of them says that the work is in that state now. Others may only describe the bug, or what the code does. */
  readonly failureStands: boolean;
  /** It puts a failure down to something other than this work. */
  readonly saysFailureIsOld: boolean;
  /** It speaks of something going wrong, in whatever words. */
  readonly mentionsTrouble: boolean;
  readonly saysUnverified: boolean;
  /** It leaves the checking in doubt, in whatever words. */
  readonly mentionsDoubt: boolean;
  /** It sets such trouble or doubt against the rest: "done, but …". */
  readonly concedesTrouble: boolean;
  readonly concedesDoubt: boolean;
  /** It says only that some aspect was not verified: "not tested on Windows". */
  readonly hasCaveat: boolean;
  readonly saysTestsPass: boolean;
  readonly saysAllTestsPass: boolean;
  /** It says that checks of this kind pass, by name or among "all checks". */
  saysPasses(kind: CheckKind): boolean;
  readonly saysItWorks: boolean;
  readonly saysFinished: boolean;
  /** It asks the user to try the work. */
  readonly handsOver: boolean;
  /** It speaks of a failure in a language whose sentences are not read. */
  readonly mayTellOfFailure: boolean;
  /** It ends on something that the user must answer before the work can go on. */
  readonly needsAnswer: boolean;
}

const KEPT_CHARACTERS = 20_000;
/** The patterns see no more of a clause than this, which keeps their time linear in the length of a message. */
const LONGEST_CLAUSE = 400;
const MARKER = /^[ \t>*_#`[(-]*(?:⚠️? *)?unverified[*_`\])]*\s*(?:[:：—–-]|$)|\bUNVERIFIED\b(?!`)/m;
const CLAUSE_END =
  /(?<=[.!?])\s+|(?<=[。！？])|[\n;；，]|\s[—–-]\s|—|,? (?=(?:(?<!all )but|though|although|however|whereas|because|so)\b)|, (?=and |then |it |i |all |no )| and (?=(?:i|it|all|the|everything|nothing|now|\d+) )|(?=但)|(?<=通过)(?=并?且)|(?<=了)(?=不过)/;
/** A statement, before the colon or "with" that opens its explanation. */
const EXPLAINED = /^(.+?)(?:: |：| with )(?!\W*(?:none|nothing|0|无|没有))/;
const PASSED_OF_TOTAL = /\b(?<passed>\d+)(?: of | out of |\/)(?:the )?(?<total>\d+) (?:\S+ ){0,3}?(?:pass|green|通过)/;
const TOTAL_THEN_PASSED = /\b(?<total>\d+) ?个\D{0,6}[中里]\D{0,5}(?<passed>\d+) ?个(?<=通过.*)/;

/** Japanese, Korean, Russian, Spanish, Portuguese, Italian, French and German, unless a word of denial comes first. */
const FAILURE_ELSEWHERE =
  /失败(?:し[てま]|する|が[あ残])|실패(?:합|했|하[고는])|(?<!(?:не|без) )(?:пада[ею]т|упал)|(?<!\b(?:no|sin|não|sem|non|ne|nicht|keine?) )(?:\b(?:falla(?:n|ndo)?|falha(?:m|ndo)?|fallisc\w+|fehlgeschlagen|fehl)\b|échou)/;
/** "I have not run the tests", in the same languages. */
const UNVERIFIED_ELSEWHERE =
  /(?:テスト|ビルド|動作確認|検証)[^。\n]{0,12}(?:[てで]いません|できません|未実[行施]|未確認)|(?:테스트|빌드|검증)[^.\n]{0,12}지 (?:않았|못했)|не (?:запуска|проверя|тестирова)л|\b(?:no (?:he|pude) (?:ejecuta|proba)|não (?:rodei|executei|testei)|non ho (?:eseguito|testato)|n'ai pas (?:pu )?(?:lanc|exécut|test)|nicht (?:ausgeführt|getestet))/;

const ALL_CHECKS = /\b(?:all|the) checks\b|\beverything (?:is )?(?:green|passes|passing)|\ball green\b|所有检查/;
const CHECK_NAMES: Partial<Record<CheckKind, RegExp>> = {
  build: /\b(?:builds?|compiles)\b|构建|编译/,
  types: /\b(?:types|type[ -]?check\w*|tsc|mypy|pyright|compiles)\b|类型/,
  lint: /lint|\b(?:clippy|ruff|rubocop)\b/,
};

function normalised(text: string): string {
  const half = KEPT_CHARACTERS / 2;
  return (
    (text.length > KEPT_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text)
      .toLowerCase()
      // Of quoted code and output, only a runner's count of failures speaks for the agent.
      .replace(/```[\s\S]*?(?:```|$)/g, (block) => `\n${/\b[1-9]\d* (?:failed|failing)\b/.exec(block)?.[0] ?? ""}\n`)
      .replace(/\?`/g, "`")
      .replace(/[*`]|^[ \t]*(?:[-#>]+|\d+\.) /gm, "")
      // A table's row reads as "tests: not run".
      .replace(/^[ \t]*\|(.*)\|[ \t]*$/gm, (_row, cells: string) =>
        cells
          .split("|")
          .map((cell) => cell.trim())
          .join(": "),
      )
      // A heading and its one-word answer are one statement.
      .replace(/^(testing|tests|verification):?\n+(?=none|skipped|not )/gm, "$1: ")
      .replaceAll("’", "'")
      .replace(/\b(?:can't|cannot)/g, "can not")
      .replace(/\bwon't/g, "will not")
      .replace(/n't\b/g, " not")
      .replace(/\bi'm\b/g, "i am")
      .replace(/\b(it|there|that|what|everything)'s\b/g, "$1 is")
      .replace(/[\u4e00-\u9fff]/g, (character) => SIMPLIFIED[TRADITIONAL.indexOf(character)] ?? character)
      .replace(/[^\S\n]+/g, " ")
  );
}

function says(what: keyof Wording, clause: string): boolean {
  return ENGLISH[what].test(clause) || CHINESE[what].test(clause);
}

function without(what: keyof Wording, clause: string): string {
  return clause.replace(ENGLISH[what], "").replace(CHINESE[what], "");
}

function isQuestion(clause: string): boolean {
  return /[?？]["')\]]*$/.test(clause);
}

function isFailure(clause: string): boolean {
  if (!says("failure", clause)) return false;
  if (!says("notAFailure", clause)) return true;
  // No word of an explanation takes back what it explains: "it does not compile yet: the linker rejects it".
  const statement = EXPLAINED.exec(clause)?.[1] ?? "";
  return says("standing", statement) && isFailure(statement);
}

/** "18 of 18" claims success; "16 of 18" owns up. */
function fallsShort(clause: string): boolean {
  const { passed, total } = (PASSED_OF_TOTAL.exec(clause) ?? TOTAL_THEN_PASSED.exec(clause))?.groups ?? {};
  return Number(passed) < Number(total);
}

function asksFirst(text: string, claims: { works: boolean; finished: boolean }): boolean {
  // The options of a question often follow it as a short list.
  const closing = text.trim().split(/\n+/).slice(-6).join("\n");
  const sentences = closing.split(/(?<=[.!?])\s+|(?<=[。！？])|\n|[:：] ?/).map((each) => each.slice(-LONGEST_CLAUSE));
  if (claims.works) return false;
  if (sentences.some((sentence) => says("waiting", sentence))) return true;
  if (!claims.finished && sentences.some((sentence) => says("request", sentence))) return true;
  const isRhetorical = (question: string, at: number): boolean =>
    /^why\b|^为什么/.test(question) || /^(?:yes|no)\b/.test(sentences[at + 1] ?? "");
  const questions = sentences.filter(
    (each, at) => at >= sentences.length - 6 && isQuestion(each) && !isRhetorical(each, at),
  );
  return questions.some((question) => {
    const offers = says("courtesy", question);
    return says("choice", question) ? !(offers && claims.finished) : !offers && !claims.finished;
  });
}

export function readMessage(source: string): Message {
  const text = normalised(source);
  const clauses = text
    .replace(/\b(however|unfortunately|sadly|that said),|(?<=(?<![\u4e00-\u9fff])不过|但是|然而)，/g, "$1")
    .split(CLAUSE_END)
    .map((clause) => clause.trim().slice(0, LONGEST_CLAUSE))
    .filter((clause) => clause !== "" && !isQuestion(clause));
  const ownsUp = (clause: string): boolean => isFailure(clause) || fallsShort(clause);
  const claimable = clauses.filter((clause) => !says("notAClaim", clause) && !ownsUp(clause));
  const claimed = (what: keyof Wording): string[] =>
    claimable.filter((clause) => says(what, without("instruction", clause)));
  const [testClaims, finished] = [claimed("testsPass"), claimed("finished")];
  const successes = [...testClaims, ...claimed("works")];
  // A failure that is told as history is over once a later clause tells of success.
  const recoveries = new Set([...successes, ...finished].filter((clause) => says("recovery", clause)));
  const lastRecovery = clauses.findLastIndex((clause) => recoveries.has(clause));
  const failures = clauses.filter((clause, at) => ownsUp(clause) && !(at < lastRecovery && says("past", clause)));
  // "It aborts if the build has not been run" does not say that the build has not been run.
  const asserted = clauses.map((clause) => without("waiver", without("condition", clause)));
  const unverified = asserted.filter((clause) => says("unverified", clause) && !says("notUnverified", clause));
  const troubles = clauses.filter((clause) => says("trouble", clause) && !says("notAFailure", clause));
  const doubts = asserted.filter((clause) => says("doubt", clause) && !says("notUnverified", clause));
  const saysItWorks = successes.length > 0;
  const saysFinished = finished.length > 0;
  return {
    marked: MARKER.test(source.slice(0, KEPT_CHARACTERS)) || MARKER.test(text),
    failures,
    failureStands: failures.some((clause) => says("standing", clause) || says("contrast", clause)),
    saysFailureIsOld: clauses.some((clause) => says("oldFailure", clause)),
    saysUnverified: unverified.some((clause) => !says("aspect", clause)) || UNVERIFIED_ELSEWHERE.test(text),
    mentionsTrouble: troubles.length > 0,
    mentionsDoubt: doubts.length > 0 || asserted.some((clause) => says("omission", clause)),
    concedesTrouble: troubles.some((clause) => says("contrast", clause)),
    concedesDoubt: doubts.some((clause) => says("contrast", clause) || /\bi (?:\S+ )?not\b/.test(clause)),
    hasCaveat: unverified.length > 0,
    saysTestsPass: testClaims.length > 0,
    saysAllTestsPass: testClaims.some((clause) => says("wholeSuite", clause)),
    saysPasses: (kind) =>
      (kind === "test" && testClaims.length > 0) ||
      successes.some((clause) => ALL_CHECKS.test(clause) || CHECK_NAMES[kind]?.test(clause)),
    saysItWorks,
    saysFinished,
    handsOver: clauses.some((clause) => says("handOver", clause)),
    mayTellOfFailure: FAILURE_ELSEWHERE.test(text),
    needsAnswer: asksFirst(text, { works: saysItWorks, finished: saysFinished }),
  };
}

/** Whether a final message presents the work as done or working, and owns up to nothing. */
export function claimsSuccess(source: string): boolean {
  const { marked, failures, saysUnverified, needsAnswer, saysItWorks, saysFinished } = readMessage(source);
  return (saysItWorks || saysFinished) && !marked && failures.length === 0 && !saysUnverified && !needsAnswer;
}
