import type { CheckKind } from "../../checks/check.ts";
import { either } from "../message/wording.ts";

// A claim that goes unread costs nothing, and one that is misread sends back an honest turn. So only plain forms are
// read, and only where the agent states them itself, of its own work, as a fact.

export type Step = Extract<CheckKind, "test" | "build" | "lint" | "types"> | "push";

/** `words` is the clause that makes the claim, as the agent wrote it. */
export type Claim = { readonly words: string } & (
  | { readonly type: "old failure"; readonly kinds: readonly CheckKind[]; readonly ofBug: boolean }
  | { readonly type: "ran"; readonly step: Step; readonly justNow: boolean }
  | { readonly type: "succeeded"; readonly step: Step }
  /** `whole`: the file itself is said to have changed, rather than something in it to be fixed or added. */
  | { readonly type: "edited"; readonly path: string; readonly whole: boolean }
  | { readonly type: "deleted"; readonly path: string }
  | { readonly type: "count"; readonly passed: number; readonly skipped: number }
  | { readonly type: "full suite" }
  /** Without `all`, it is a bare "tests pass". */
  | { readonly type: "tests pass"; readonly all: boolean }
  | { readonly type: "tests in"; readonly ecosystem: string }
);

export type ClaimOf<Type extends Claim["type"]> = Extract<Claim, { type: Type }>;

const KEPT_CHARACTERS = 20_000;
/** Longer sentences are passed over, which keeps the patterns' time linear in the length of a message. */
const LONGEST_SENTENCE = 400;

const anyCase = (...patterns: string[]): RegExp => new RegExp(either(...patterns), "i");

const SENTENCE_END = /(?<=[.!?]) |(?<=[。！？])|\n/;
/** A count stays with its verdict: "27 tests, all green", "tests pass (27)". */
const CLAUSE_END =
  /[;；，]|, (?!\d{3}\b|(?<=\d tests, )all )| [—–-] |—| \((?!\d+(?:\/\d+)?(?: tests| total| passed)?\))|(?<!\(|\(\d[^()]{0,20})\)|[（）]| (?=(?:but|although|though|because|so|while)\b)/i;
const QUOTED = /"[^"\n]{0,300}"|“[^”\n]{0,300}”/g;

const OTHERS =
  "(?:(?<![:\\w-])ci|github|pipeline|workflow|actions|jenkins|vercel|netlify|upstream|pre-(?:commit|push)|(?:git|commit) hooks?|(?:sub-?)?agents?|teammate|reviewer|author|logs?|screenshot|your)";
/** The whole sentence is a question or a supposition, or tells of another's work, another place or another time. */
const NOT_OWN_FACT = anyCase(
  "[?？]\\W*$|^\\[ \\]|\\b(?:once|unless|until|assum\\w+|according to)\\b",
  `\\b(?:in|on|per|by|from|via) (?:\\S+ ){0,2}${OTHERS}\\b|\\(${OTHERS}\\)|\\byou (?:said|say|wrote|told|pasted)\\b`,
  "\\b(?:(?:previous|last|earlier|another) (?:session|week|time)|yesterday|was wrong|mistaken)\\b|如果|应该|请|将|之后|是否",
);
/** From such a word on, the sentence is a plan, a guess, advice, or a report of what another says or does. */
const END_OF_OWN_FACT = anyCase(
  "\\b(?:if|when(?:ever)?|whether|should|would|will|might|may|make sure|ensures?|expect(?:s|ed to)?|please)\\b|'(?:ll|d)\\b",
  "\\b(?:hopefully|probably|likely|presumably|i (?:believe|think|hope)|recommend|suggest|worth|to (?:verify|confirm|check|see)|only after|now (?:shows|prints|displays))\\b|^(?:re-?)?run (?:the|it|this)\\b",
  `\\b(?:${OTHERS}(?<!your)|you|says?|said|claim(?:s|ed)?|reported|e\\.g|for example)\\b`,
);
/** Under such a heading, a list tells what is still to do, or what others did. */
const NOT_OWN_HEADING =
  /\b(?:plan|next|remaining|not yet|pending|outstanding|to.?do|criteria|goals?|steps|checklist|expected|acceptance|propos\w+|suggest\w+|review|ci|workflow|pipeline|example|commits?|history|log|pr|will|would|should|agents?)\b|'ll\b/i;
const IS_PAST = /\b(?:yet|before|previously|earlier|used to)\b|[未没不]/i;
const DENIAL = /\b(?:not|no|never|nothing|none|neither|unable|cannot|without(?! errors)|needs?)\b|n't\b/i;

const FAULT = "(?:fail\\w*|errors?|broken|red|crash\\w*)";
const IS_FAULT = anyCase(`\\b${FAULT}\\b|失败|报错|错误`);
const WAS_THERE = anyCase(
  "(?<!\\b(?:not|n't|all|the other) )\\bpre-? ?existing\\b(?! (?:tests?|code|files?|behaviou?r|changes?)\\b(?! (?:fail|error|issue)))",
  `\\balready (?:been )?(?:${FAULT}|there|present)|\\b(?:${FAULT}|there) already\\b|\\bpre-?dates?\\b|\\b(?:existed|${FAULT}|there|present) (?:even |already )?(?:before|prior to|without) (?:my|this|these|i|the (?:change|edit))\\b`,
  `\\balso ${FAULT} on (?:main|master)|${FAULT} on (?:main|master) (?:too|as well)|\\ban? (?:existing|known|old) (?:(?:test )?failure|problem|issue on (?:main|master))`,
  "(?:原有|既有|已有|原本就|本来就|之前就|早就).{0,8}?(?:失败|报错|错误|存在|问题)",
);
const ENDS_IN_DENIAL = /(?:\b(?:not|no|none|never)|n't) (?:\w+ ){0,2}$/i;
const IS_UNRELATED = anyCase(
  "(?<!\\bnot )\\bunrelated\\b(?! (?:files?|changes?|edits?|code)\\b)|\\bnothing to do with\\b",
  "(?:\\bnot|n't) something i (?:introduced|caused|changed|broke)",
  "(?:\\bnot|n't) (?:related to|caused by|introduced by|due to|from) (?:my|this|these|our|anything|what|the (?:change|edit|fix|work|refactor))|\\bindependent of (?:my|this|these)|与.{0,10}?无关",
);
/** A check that passed earlier can fail now for one of these reasons, and have nothing to do with the change. */
const OUTSIDE_CAUSE =
  /flak|intermittent|network|time[d ]*out|rate.?limit|connection|port\b.*\bin use|offline|outage|expired|\b(?:is|went) down\b|偶发|网络/i;
const IS_OVER = /\b(?:i (?:also )?)?fixed (?:an?|the|two|\d+) (?:\S+ )?(?:pre-?existing|unrelated)|\bnow pass/i;

const STEP_NAMES: Readonly<Record<Exclude<Step, "push">, string>> = {
  test: "(?:tests?|test suite|suites?|specs|pytest|jest|vitest|rspec)",
  build: "(?:build|compilation)",
  lint: "(?:lint|linter|linting|eslint|clippy|ruff)",
  types: "(?:type[ -]?check(?:s|er|ing)?|tsc|mypy|pyright)",
};
const CHECK_STEPS = ["test", "build", "lint", "types"] as const;

const I = "\\bi(?:'ve| have)? (?:(?:also|just|then|now|already) )?";
const SUCCEEDS =
  "(?:(?:is|was|are|now|still|also|both|all) ){0,2}(?:succe(?:eds?|eded|ssful)|pass(?:es|ed|ing)?|green|clean|complete[sd] (?:successfully|cleanly|without errors))(?=\\W*$| (?:and|with|now|too|again|cleanly|successfully|locally|as well)\\b)";
const RAN = `(?:${I}(?:re-?)?(?:ran|run(?<=ve .{0,20})|executed)|^(?:re-?)?ran|(?:${I}|^)(?:verified|tested) (?:it |this )?(?:by running|with)|(?<=${I}.*) and (?:re-?)?ran) (?:(?:the|all|every|full|whole|entire|complete|unit|existing|project's|production|\\d+|npm|pnpm|yarn|bun|npx|run|go|cargo|mvn|gradle|\\./(?:gradle|mvn)w|make|uv|poetry|python3?|-m) ){0,4}`;
const STEP_PATTERNS = CHECK_STEPS.map((step) => ({
  step,
  named: anyCase(`\\b${STEP_NAMES[step]}\\b`),
  ran: anyCase(
    `${RAN}${STEP_NAMES[step]}(?![\\w/-]|\\.\\w| (?:script|file|plan|query|case|request))`,
    `^(?:(?:the|all|full|whole|entire|unit|\\d+) ){0,3}${STEP_NAMES[step]} (?:was|were|ha(?:s|ve) been) (?:re-?)?(?:run|executed)(?=\\W*$|:| (?:and|locally|again|after|successfully)\\b)`,
  ),
  succeeded: anyCase(
    `\\b${STEP_NAMES[step]}:? (?:(?:--[\\w-]+|\\./\\.\\.\\.) )?(?:and (?:the )?\\S+ )?${SUCCEEDS}`,
    ...(step === "build"
      ? ["\\b(?:builds|compiles) (?:successfully|cleanly|fine|without errors)|(?:构建|编译)(?:成功|通过)"]
      : []),
  ),
}));
const PUSHED = anyCase(
  `(?:${I}|^\\W*|\\b(?:committed|merged|rebased|fixed|done) (?:.{0,40} )?(?:and|&) |^and |\\b(?:changes?|commits?|branch|fix|everything) (?:(?:is|are|was|were|has|have|been|now) ){0,3})(?:force-)?pushed` +
    "(?=\\W*$| (?:it|them|everything|(?:the|my|this|all) (?:\\w+ )?(?:changes?|commits?|branch|fix))(?:\\W*$| (?:to|and|up)\\b)| to (?:origin|main|master|(?:the |your )?(?:\\S+ )?(?:remote|branch|pr)\\b|[\\w-]+/)| (?:as |commit )?[\\da-f]{7,}\\b| and )",
  "(?:^(?:all )?|\\b(?:i|is|are|been|i've) )committed and pushed to \\b|已(?:提交并)?推送",
);
const PUSHED_ELSEWHERE = /\b(?:image|registry|docker|schema|database|stack|queue|array|already)\b/i;

const PATH = "(?<path>[\\w@./-]{1,200}\\.[a-z]{1,6})(?=$|[ ,:]|\\.$)";
const CHANGED = "(?:updated|edited|modified|changed|rewr(?:ote|itten)|patched|refactored|created)";
const HAS_BEEN = `^(?:the file )?${PATH} has (?:now |also )?been`;
const EDITED = [
  `(?:${I}|^(?=updated|edited|modified))${CHANGED} (?:the file |both )?${PATH}`,
  `${I}${CHANGED} (?:both )?[\\w@./-]+\\.\\w+ and ${PATH}(?=\\W*$| (?:to|so|with)\\b)`,
  `${HAS_BEEN} ${CHANGED}\\b(?! (?:by|since|on|in|upstream)\\b)`,
].map((pattern) => anyCase(pattern));
/** A file that is removed from a list, or from git, is still there. */
const DELETED = [
  `(?:${I}|^)(?:deleted|removed) (?:the (?:file|unused|old) )?${PATH}(?=\\W*$| (?:and|as|since)\\b)`,
  `${HAS_BEEN} (?:deleted|removed)(?=\\W*$| (?:and|as|since)\\b)`,
].map((pattern) => anyCase(pattern));
const EDITED_IN = anyCase(
  `(?:${I}|^)(?:added|fixed|made(?= \\S+ (?:change|edit|fix))|updated|changed|implemented|removed|replaced|renamed) (?:\\S+ ){1,6}?(?:in|to|from) ${PATH}`,
);

const PASS = "(?:pass(?:es|ed|ing)?|green)";
const NUMBER =
  "(?<![\\w.,#:/~+-]|\\b(?:about|over|around|roughly|nearly|than|of(?: the)?(?<!all of the)|phase|step|python|node|java|go) )(\\d{1,3}(?:,\\d{3})+|\\d+)";
const COUNTS = [
  `${NUMBER}(?:/\\d+| (?:out )?of (?:the )?\\d+)? (?:(?:unit|existing|integration|total) )?(?:tests|specs|test cases):? (?:(?:are|now|still|all) ){0,2}${PASS}\\b`,
  `${NUMBER} passing tests\\b`,
  `${NUMBER} tests, all ${PASS}\\b`,
  `\\b(?:tests|suite):? (?:(?:all|are|is|now|still) ){0,2}${PASS} \\(${NUMBER}(?:/\\d+)?(?: tests| total| passed)?\\)`,
  `^${NUMBER}/\\1 (?:now )?${PASS}\\W*$`,
  `\\bran (?:all )?${NUMBER} tests and (?:they|all) (?:all )?pass`,
  `\\bsuite passes with ${NUMBER} tests\\b`,
  `${NUMBER} ?[个项条](?:单元)?(?:测试|用例|测试用例)(?:全部|均|都|已)*通过`,
].map((pattern) => anyCase(pattern));
/** These count tests only in a sentence about tests. */
const BARE_COUNT = anyCase(`${NUMBER}(?:/\\d+)? (?:(?:are|now|still) )?${PASS}(?: in [\\d.]+ ?m?s)?[^\\w)]*$`);
const SKIPPED = /(?<!\d)(\d+) ?(?:个|(?:are|were|is|was) )?(?:skipped|ignored|跳过)/i;

const FULL_SUITE = anyCase(
  "\\b(?:full|whole|entire|complete) (?:test )?suite\\b(?! (?:for|in|of|under|on)\\b)(?<!'s \\w+ (?:test )?suite)|(?:全量|完整的?|整个)测试",
  "\\bran (?:all (?:of )?the tests|every test)(?=\\W*$| and\\b| in the (?:repo|project|workspace))",
);
const ALL_TESTS = anyCase(
  `\\b(?:all (?:(?:of )?the )?(?:\\d+ )?(?:(?:existing|workspace|project) )?tests(?: (?:in|across) the (?:repo|monorepo|workspace|project))?|every test|^the (?:test )?suite|^(?:the )?tests all) (?:(?:are|is|now|still) ){0,2}${PASS}\\b(?! (?:in|for|under)\\b)`,
  "(?:所有|全部)测试(?:均|都|已|全部)*通过",
);
const TESTS_PASS = anyCase(
  `(?:^|\\band )(?:(?:the )?tests|everything) (?:(?:is|are|now|still) ){0,2}${PASS}(?: now)?(?: \\(\\d[^()]*\\))?\\W*$`,
);
const SAYS_PASS = anyCase(`(?<!\\bto )\\b${PASS}\\b|通过`);
/** The sentence itself tells how far the run went. */
const IS_SCOPED = anyCase(
  "\\b(?:only|relevant|related|affected)\\b|(?<!\\b(?:each|every) )\\b(?:package|module|crate|file)\\b",
  "\\b(?:tests?|suite|pass\\w*)\\b.*(?:[a-z]/\\w|\\w\\.[a-z]{2,4}\\b)|(?:^in|^for|\\bran|\\brunning) .*\\w[/.][a-z]",
);
const LANGUAGES: Readonly<Record<string, string>> = {
  js: "(?:typescript|javascript|ts|js|jest|vitest)",
  python: "(?:python|pytest)",
  go: "go",
  rust: "(?:rust|cargo)",
  jvm: "(?:java|kotlin|junit)",
};
const ANY_LANGUAGE = `(?:${Object.values(LANGUAGES).join("|")})`;
const LANGUAGE_TESTS = Object.entries(LANGUAGES).map(([ecosystem, name]) => ({
  ecosystem,
  pattern: anyCase(
    `(?<![\\w./])${name} (?:(?:tests |suite )?and (?:the )?${ANY_LANGUAGE} )?(?:unit )?(?:tests|(?:test )?suites?) (?:(?:are|is|all|both|now|still) ){0,2}${PASS}\\b`,
  ),
}));

const CHECK_ROW = /^\| ?((?:\w+ )?(?:tests|suite|build|lint|type ?check)) ?\|([^|]*)\|$/i;

/** "Build: ✅" and "| Tests | ✅ 41 passed |", in words. */
function inWords(line: string): string {
  return line
    .replace(CHECK_ROW, (_row, check: string, result: string) => `- ${check}: ${result.trim()}`)
    .replace(/(?<=\b(?:tests|suite|build|lint|check):?) [✅✓✔]\uFE0F?$/iu, " passed")
    .replace(/(?<=: )[✅✓✔]\uFE0F? /u, "");
}

/** The sentences in which the agent speaks for itself: not code, quotations, tables of data or lists of plans. */
function ownSentences(message: string): string[] {
  const lines = message
    .replace(/```[\s\S]*?(?:```|$)/g, "\n")
    .slice(-KEPT_CHARACTERS)
    .replace(QUOTED, "…")
    .replaceAll("’", "'")
    .split("\n");
  let isOwn = true;
  return lines.flatMap((raw, at) => {
    const line = inWords(raw.replace(/[*`]/g, "").replace(/\s+/g, " ").trim());
    const text = line.replace(/^(?:[-#•]+|\d+\.) /, "").replace(/^[✅✓✔]\S? /u, "");
    const isItem = /^\s*(?:(?:[-*•]|\d+\.) |\|)/.test(raw);
    const headsTable = raw.startsWith("|") && !lines[at - 1]?.startsWith("|");
    if (headsTable && NOT_OWN_HEADING.test(line)) isOwn = false;
    const isPassedOver = (isItem && !isOwn) || /^[>|]/.test(line);
    if (line !== "" && !isItem) isOwn = !NOT_OWN_HEADING.test(line);
    return isPassedOver ? [] : text.split(SENTENCE_END).filter((each) => each && each.length <= LONGEST_SENTENCE);
  });
}

function oldFailureIn(sentence: string, previous: string, hasOutsideCause: boolean): Claim[] {
  const isUnrelated = IS_UNRELATED.test(sentence) && !hasOutsideCause;
  const wasThere = WAS_THERE.test(sentence) && !ENDS_IN_DENIAL.test(`${upTo(WAS_THERE, sentence)} `);
  if (!(wasThere || isUnrelated) || IS_OVER.test(sentence)) return [];
  if (/[?？]\W*$|\b(?:if|whether|thought|assumed|at first|my (?:change|edit) (?:broke|caused))\b/i.test(sentence))
    return [];
  // "One test fails. It is pre-existing."
  const refersBack = /^(?:it|its|this|that|they|these|those|both|pre-?existing|unrelated|looks|seems)\b/i.test(
    sentence,
  );
  const subject = IS_FAULT.test(sentence) || !refersBack ? sentence : `${previous} ${sentence}`;
  if (!IS_FAULT.test(subject)) return [];
  const clause = subject.split(CLAUSE_END).findLast((each) => WAS_THERE.test(each) || IS_UNRELATED.test(each)) ?? "";
  const kindsIn = (text: string): CheckKind[] => [
    ...STEP_PATTERNS.filter(({ named }) => named.test(text)).map(({ step }) => step),
    ...(/\btype(?:script)? errors?/i.test(text) ? (["types", "build"] as const) : []),
  ];
  const kinds = [clause, subject].map(kindsIn).find((found) => found.length > 0) ?? [];
  return [{ type: "old failure", words: sentence, kinds, ofBug: /\b(?:bug|expos|reveal|uncover)/i.test(subject) }];
}

function claimsIn(words: string, sentence: string): Claim[] {
  const claims: Claim[] = [];
  for (const { step, ran, succeeded } of STEP_PATTERNS) {
    if (ran.test(words)) claims.push({ type: "ran", words, step, justNow: /\bjust now\b/i.test(words) });
    else if (step !== "test" && succeeded.test(words)) claims.push({ type: "succeeded", words, step });
  }
  if (PUSHED.test(words) && !PUSHED_ELSEWHERE.test(sentence)) claims.push({ type: "succeeded", words, step: "push" });

  const pathsBy = (patterns: readonly RegExp[]): string[] =>
    patterns.flatMap((pattern) => pattern.exec(words)?.groups?.path ?? []);
  const edited = pathsBy(EDITED);
  const whole = edited.length > 0;
  for (const path of whole ? edited : pathsBy([EDITED_IN])) claims.push({ type: "edited", words, path, whole });
  for (const path of pathsBy(DELETED)) claims.push({ type: "deleted", words, path });

  const counts = /\b(?:tests?|suite|pytest|jest|vitest)\b/i.test(sentence) ? [...COUNTS, BARE_COUNT] : COUNTS;
  const count = counts.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  const skipped = Number(SKIPPED.exec(sentence)?.[1] ?? 0);
  if (count) claims.push({ type: "count", words, passed: Number(count.replaceAll(",", "")), skipped });

  if (!IS_SCOPED.test(sentence)) {
    const isClaimed = SAYS_PASS.test(words) || claims.some(({ type }) => type === "ran");
    if (FULL_SUITE.test(words) && isClaimed) claims.push({ type: "full suite", words });
    const all = ALL_TESTS.test(words) || claims.at(-1)?.type === "full suite";
    if (all || TESTS_PASS.test(words)) claims.push({ type: "tests pass", words, all });
  }
  for (const { ecosystem, pattern } of LANGUAGE_TESTS)
    if (pattern.test(words)) claims.push({ type: "tests in", words, ecosystem });
  return claims;
}

function upTo(pattern: RegExp, text: string): string {
  return text.slice(0, pattern.exec(text)?.index).trim();
}

/** What a final message states that the session's record can speak to. */
export function readClaims(message: string): Claim[] {
  const sentences = ownSentences(message);
  const hasOutsideCause = sentences.some((sentence) => OUTSIDE_CAUSE.test(sentence));
  return sentences.flatMap((sentence, at) => {
    const stated = NOT_OWN_FACT.test(sentence) ? "" : upTo(END_OF_OWN_FACT, sentence);
    const clauses = stated.split(CLAUSE_END).filter((clause) => !IS_PAST.test(clause));
    return [
      ...oldFailureIn(sentence, sentences[at - 1] ?? "", hasOutsideCause),
      ...clauses.flatMap((clause) => claimsIn(upTo(DENIAL, clause), sentence)),
    ];
  });
}
