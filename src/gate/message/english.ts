import { either, type Wording } from "./wording.ts";

const TESTS = "(?:tests?|specs?|suites?|test cases?|pytest|jest|vitest|rspec|phpunit|mocha)";
const CHECK = `(?:${TESTS}|checks?|assertions?|builds?|compilation|compiler?|lint(?:er|ing)?|eslint|clippy|mypy|tsc|type-?check(?:er|ing)?|ci|pipeline|run|script|command|verification|cases?)`;
const COUNT = "(?:[1-9]\\d*|one|two|three|four|five|six|seven|eight|nine|ten|single|some|several|a few|both)";
const FAILS =
  "(?:fail(?:s|ed|ing)?|red|broken|breaks?|crash(?:es|ed|ing)?|time[sd] out|timing out|errors? out|errored|hangs?|hung)";
const NOT = "(?:not|never|unable to|no way to|without|yet to)";
const VERIFY =
  "(?:(?:re-?)?(?:run|ran|running|test(?:ed|ing)?|verif(?:y|ied|ying)|check(?:ed|ing)?)|confirm(?:ed)?|validated?|execut(?:e|ed|ing)|compil(?:e|ed|ing)|(?:re-?)?built|tr(?:y|ied)|exercised?|build (?:it|this|the))";
const VERIFIED = "(?:(?:re-?)?(?:tested|verified|checked|built)|confirmed|executed|compiled|exercised|tried)";
const AUXILIARY = "(?:have|has|had|did|could|can|was|were|am|is|are|do|still|also|just|therefore|deliberately)";
/** The name of a test, in the usual styles: `test_empty`, `TestPut`, `app.test.ts`. */
const TEST_NAME = "(?:test(?!ing|ed)\\w{3,}|\\S+[._](?:test|spec)\\S*)";
/** Words that may stand between a negation and its verb. */
const BRIDGE =
  "(?:(?:yet|been|be|being|able|to|actually|fully|properly|really|even|get|got|gotten|had|have|a|the|chance|opportunity|time|manage|managed|possible|myself|build|reproduce|or|locally|independently|around|way|applied|run|any) ){0,8}";
/** What an agent says it did not do when it speaks of the scope of its work. */
const EDIT =
  "(?:need|ha(?:ve|d) to|want|think|expect|mean|f(?:i|ou)nd|notice|spot|see any|run into|chang|touch|modif|alter|edit|add|includ|updat|bump|remov|delet|drop|renam|mov|refactor|reformat|break|broken|rewr|writ|creat|introduc|implement|migrat|port|conver|replac|exten|handl|us(?:e|ing)|keep|mak|made|commit|push|stag|merg|document|\\S+ (?:the same|a pr\\b|a pull))";
const TOOL = "(?:build|suite|compiler|linker|linter|type ?check(?:er)?|tsc|mypy|eslint|clippy|pytest|jest|vitest)";
const RELOAD = "(?:(?:hard[ -])?(?:refresh|reload)|restart|relaunch|rebuild)";
/** What may stand before a verb that tells the user what to do. */
const ADVICE =
  "(?:^(?:(?:so|and|then|now|just|simply) )*|\\byou(?:'ll| will| may| just)? (?:need to|have to|can) (?:now |just )?)";
/** The remainder of one statement. */
const REST = ".*?(?=[,:()]| and | i |$)";
/** Up to a number of words. */
const gap = (words: number): string => `(?:\\S+ ){0,${words}}?`;

export const ENGLISH: Wording = {
  failure: either(
    `\\b(?:${CHECK}|${TEST_NAME})\\b\\S* ${gap(5)}${FAILS}\\b`,
    `\\b(?:pass\\w*|green),? \\(?(?:except|apart from|other than|save for)\\b|\\b(?:all|everything) (?:but|except|apart from) ${gap(4)}(?:pass|green)`,
    `\\b${CHECK} ${gap(2)}(?:exit|die|end|stop)\\w* with an? \\S*(?:error|exception)`,
    `\\b(?:still|keeps?|continues? to|currently|remains?) ${gap(2)}(?:${FAILS}|throws?|raises?|complain\\w*|errors?|failures?|wrong|unresolved|unfixed)\\b`,
    `\\b${COUNT} ${gap(3)}(?:failures?|failing|failed|(?:type|lint|compiler?|compilation|build|typescript) errors?)\\b`,
    // Failures as the subject of the present: "the failing tests assert the old output".
    `^(?:the|both|these|those) ${gap(2)}(?:failures?|failing ${TESTS}) (?!was|were|ha[sd]|came|went|now|that|which|should|pass)\\w|\\bfailure is expected`,
    `\\b(?:is|are) ${gap(2)}flaky\\b|\\b[1-9]\\d* ?❌|\\b${TESTS} (?:will |still )?needs? (?:updating|to be updated)`,
    `\\b(?:failures?|errors?) ${gap(2)}(?:remains?|persists?|left)\\b`,
    `\\b(?:remaining|pre-?existing|unrelated|outstanding) ${gap(2)}(?:failures?|failing|errors?)\\b`,
    `\\b(?:there (?:is|are)|i (?:get|see|am getting|am seeing)|reports|reported|left with) ${gap(3)}(?:failures?|failing|errors?|regression)\\b`,
    `\\b(?:it|this|that|they|(?:the|my) (?:fix|change|attempt)) (?:(?:is|are|now|also) )*${FAILS}\\b`,
    `\\b(?:introduce|cause)[sd]? an? (?:\\S+ )?regression|\\b${CHECK} ${gap(1)}hit ${gap(4)}time-?out`,
    `^(?:the )?(?:other |remaining )?${COUNT} ${gap(2)}(?:do|does|did) not(?:\\W*$|,)`,
    `^but (?:the )?${CHECK} (?:is|are|do|does|did) not\\W*$`,
    "\\bsame (?:error|failure|assertion)|\\b(?:error|failure|bug|problem) is still\\b",
    "\\bnot (?:yet |currently |all |fully )?(?:be (?:collected|imported)|compile|compiling|build|building|pass|passing|work|working|help|green|succeed|fixed|resolved|finished|done|complete|ready|successful)\\b",
    `\\bnot all ${gap(2)}pass|\\bnot (?:quite there|there yet)\\b|❌ ?${CHECK}\\b|\\b${CHECK}:? ❌`,
    `\\b(?:could not|can not|unable to|not able to|failed to|not managed? to|not been able to) (?:fix|get|make|resolve|solve|finish|complete|find the (?:root )?cause|figure)\\b`,
    `\\b(?:broke|breaks|broken) ${gap(3)}${CHECK}\\b`,
    `\\b${CHECK} ${gap(2)}exit(?:s|ed) (?:with )?(?:code |status )?(?:[1-9]|non-?zero)`,
    "\\b(?:is|are|remains?) (?:incomplete|unfinished)\\b|\\bwork in progress\\b|\\bi am (?:stuck|blocked)\\b|^(?:failing|failed|failures?)(?: tests?)?:(?! *(?:0|none))",
  ),
  notAFailure: either(
    `\\b(?:no|zero|0|none|nothing|without|never|neither) ${gap(4)}(?:fail|error|br[eo]|crash|red\\b|regression)`,
    "\\bnot (?:\\S+ )?(?:any )?(?:fail|break|broken|crash|hang|time out)|\\b(?:failures?|failed|failing|errors?): *(?:0|none)\\b",
    `\\b(?<!not |not yet |to |not been )(?:fix(?:ed|es|ing)|resolv(?:ed|es)|address(?:ed|es)|repaired|corrected|eliminated|cleared|t(?:akes|ook) care of|prevents?|handles?) (?!it\\b|and\\b).*(?:fail|error|br[eo]|crash|tim(?:e|ed|es|ing) out|hang|not )`,
    "(?:fail|error|broken)\\w* (?:(?!not )\\S+ ){0,6}?(?:now pass|pass(?:es)? now|(?:is|are|were|was|been) (?:now |all )*(?:fixed|resolved|gone|green|passing))",
    "\\b(?:previously|formerly|used to|originally|initially|at first|no longer|instead of|to avoid|(?<!still )rejects?)\\b|\\bfailed (?:before(?! my)|earlier)|\\bto (?:0|zero|none|a clean)\\b",
    "\\b(?:if|when(?! i )|whenever|unless|in case|where|why|whether|would|might|should)\\b.*(?:fail|error|problem|br[eo]|crash|not |tim\\w+ out)",
    "^so that |\\b(?:errors?|fails?) if\\b|\\berrors are now\\b|\\b(?:replaced|removed|rewrote) the (?:broken|failing)",
    "\\bfails? (?:fast|early|gracefully|loudly|cleanly|closed|safe)|(?<!also )\\bfails? without (?:the|my|this)",
    // A test that is meant to fail, to show a bug, is failing all the same.
    `(?<!\\b(?:${TESTS}|${TEST_NAME}|it|they) ${gap(3)}(?:fails?|failing|red),? \\(?)\\b(?:as expected|as intended|by design|on purpose)|\\bas (?:expected|intended) (?:on|for|when)\\b`,
    "\\b(?:was|were|had been|kept) (?:failing|broken|crashing|timing out)\\b(?! (?:already|before (?:my|i|this)|on (?:main|master))|.* still fail)",
    `\\b(?:added|wrote|adds?|covers?|covering) ${gap(4)}(?:for|that|which|covering) .*(?:fail|error)`,
    `\\b(?:failed|failing|broken) (?:requests?|jobs?|logins?|uploads?|attempts?|payments?|calls?|connections?|links?|messages?)|\\berror (?:messages?|handling|handlers?|codes?|paths?)(?!\\w* ${TESTS}\\b)`,
  ),
  // "If" after a verb of knowing opens a question, and "when I" tells what happened.
  condition:
    /(?<!\b(?:know|sure|certain|seen?|say|tell|out|unclear|unknown|even) )\b(?:if|unless|when(?:ever)?)\b.*?(?=[,:(]| i | we |$)/,
  waiver: either(
    `(?<!have )\\bno (?:(?!(?:was|were|the|an?|as|that|which|and) )[\\w-]+ ){1,3}(?:was |were )?(?:needed|necessary|required)\\b${REST}`,
    `\\b(?:not (?:think (?:it|this) )?|nothing (?:\\S+ )?)(?:need|require)s?\\b${REST}`,
  ),
  instruction: either(
    `(?:^(?:re-?)?run |\\b(?:you (?:can|could)|will|recommend|suggest|worth) |'ll )[^,:(]*?\\b(?:confirm|verify|check|tell)(?:ing)? ${REST}`,
    `(?:^|: |^to (?=.*, (?:run|you) ))(?:confirm|verify|check) (?:that|the|all) ${REST}`,
    `^\\[ \\] .*|\\bassuming ${REST}`,
  ),
  past: /\b(?:failed|was|were|had|broke|crashed|timed out|errored|did not|came from)\b|^(?:before|(?:the )?(?:root )?cause)\b/,
  recovery: /\b(?:now|fixed|resolved|after|again|re-?run)\b/,
  oldFailure:
    /\b(?:no|0|zero) new (?:\S+ )?(?:failures|errors)|\b(?:pre-?existing|unrelated|(?<!no )remaining) (?:\S+ ){0,2}(?:fail|error|warning|finding|issue)|(?:fail|error|warning|finding|issue|offense|complain|flags).*\b(?:pre-?existing|unrelated|pre-?dates?|there already|already there|i did not (?:touch|change))|\bno (?:\S+ )?errors (?:in|from) .*\b(?:changed?|touched|modified)/,
  standing: either(
    "\\b(?:still|yet|not|unable|remain\\w*|currently|at the moment|except|incomplete|unfinished|in progress|stuck|blocked|broken|pre-?existing|will)\\b",
    `\\b${TESTS} (?:is |are )?(?:now )?(?:fail|fails|failing|red)\\b|\\b\\d+(?: of | out of |/)\\d+`,
  ),
  contrast: /^(?:but|(?:al)?though|however|unfortunately|sadly|that said|heads.up|(?:one )?caveat)\b|\bstill\b/,
  trouble: either(
    "(?<!\\bnow )\\b(?:fail|crash|regress|throw|rais(?:e|ing)|complain|problem|mismatch|broke|stuck|wrong|panic|segfault|no luck|red\\b|unhappy|(?:hit|with|by) (?:a|the) (?:\\S+ )?time-?out|timed out|expected .* (?:got|received))|(?<!\\bnow .*)(?:error|exception)|\\b(?:not|neither) (?:fix|solve|help|take|hold|match|pass|succe)|\\bstill (?:there|present|happen|occur)|❌",
    `\\b${TOOL} (?:is not|still|flags|wants|stops|dies|ends with)\\b|\\b${TESTS} (?:is|are) off\\b`,
    "^but .*\\b(?:does|do|is|are) not\\W*$|^(?:that|this|it) did not\\b",
  ),
  doubt: either(
    `(?:^|\\b(?:i|we) (?:\\S+ )?|\\b(?:is|was|has|but did) )(?:not|no|unable|never) (?!need|have to|further|longer|change|touch|modif|add|updat|find|see|run into)${gap(6)}(?!tests? (?:br|fail))(?:re-?)?(?:run|test|verif|check|confirm|evidence|proof|result|reproduce|compil|build)`,
    `\\b(?:please|you should|you(?: may| will|'ll) want to) (?:re-?)?(?:run|test|verify)\\b|\\b${CHECK} ${gap(3)}(?:in progress|pending)`,
    "\\bno (?:\\S+ )?(?:toolchain|compiler|test runner)\\b",
  ),
  omission: either(
    `(?:\\bi |^but |^(?=have))(?:(?:could|can|have|(?:am|was)(?= not able)) not|(?:am|was) unable|never|have no way)\\b(?! ${BRIDGE}${EDIT})`,
    // "I did not" and "I do not" more often tell of a choice of design.
    `(?:\\bi |^but )(?:did not ${gap(4)}(?:try|launch|start|load|deploy)|have no \\S+ to\\b)|\\bi do not have\\b(?! to)`,
    // What the code does is told in the simple present, and the state of the work in the perfect.
    `(?<!\\b(?:that|which|who) )\\b(?:has|have) not (?:yet )?been (?!${EDIT})`,
    `\\b(?:i (?:have )?|^)(?:skipped|omitted|held off|put off|deferred) ${gap(3)}(?:${CHECK}|running|testing)\\b`,
    `\\b(?:left|leave|leaving) ${gap(4)}to (?:you|ci)\\b|\\b(?:know|seen?|find out) (?:if|whether) (?:it|this|that) (?:works|fixes|helps)`,
  ),
  notUnverified: either(
    "\\bnot (?:have|need) to |^so (?:we|it|they) (?:do|does) not |\\b(?:removed|deleted|dropped) the un|\\b(?:any ?more|no longer)\\b",
    "^(?:the )?(?:root cause|cause|bug|problem|issue)(?::| was)|\\bthat (?:has|have|is|are|can|could) not .* (?:is|are|get) ",
  ),
  unverified: either(
    `(?:^|\\b(?:i|we|i've|and|but) |: )(?:${AUXILIARY} )*${NOT} ${BRIDGE}${VERIFY}\\b(?! into)`,
    `\\b(?:${CHECK}|changes?|edits?|fix|patch|this|that|it|they|code|work|which) (?:${AUXILIARY} )*${NOT} ${BRIDGE}(?:(?:re-?)?run|${VERIFIED})\\b`,
    `\\b(?:(?:has|have|is|are) not (?:yet )?(?:been )?|(?:can|could) not be |[,(] ?not (?:yet )?)${VERIFIED}\\b`,
    "\\bwithout (?:re-?)?(?:running|testing|verifying|compiling|being able)",
    "\\b(?:only|purely|solely) (?:by|from|on) (?:inspection|reading)\\b|\\bby (?:inspection|reading) (?:it |the code )?(?:only|alone)\\b",
    `\\byou(?:'ll| will)? (?:need|have) to (?:run|test|verify|try)\\b|\\b${CHECK} (?:is|are) not (?:installed|available)`,
    "^\\W*not (?:yet )?(?:verified|tested|run)\\b|^(?:verification|testing|tests?|checks?): \\W*(?:none|skipped|pending|not )",
    `\\b${CHECK}\\)?: \\W*(?:(?:skipped|pending)\\W*(?:$|\\()|${NOT} ${BRIDGE}${VERIFY}\\b)`,
    "\\b(?:verification|testing) is (?:still )?(?:outstanding|pending|needed|required|up to you|left to you)",
    `\\b(?:asked|told) me not to (?:run|test)|\\b${TESTS} unrun\\b|\\bneither .* (?:been|was|were) ${VERIFY}\\b`,
    `\\b(?:result|run)s? (?:is|are) (?:now )?(?:stale|out of date|outdated)|\\b(?:pass\\w*|green) before (?:my|the|that|this) (?:last|final|latest)`,
    "\\b(?:do not have|not seen|not got|no|waiting (?:for|on)) (?:the |a |any |its |their )?(?:test )?results?(?: yet|\\W*$)",
    "\\bun(?:tested|verified|compiled|checked|confirmed|validated|proven)\\b(?! (?:input|user|email|exception|cast|access|account|path|branch|code path|state|status|flag))",
    `\\b(?:no|nothing|none of \\S+) ${gap(2)}(?:was|were|has|have|got) (?:been )?(?:${VERIFY}|collected|found|done|performed|possible)\\b`,
    `\\bnothing ${VERIFIED}\\b`,
    `\\b(?:no|zero|0) ${TESTS} (?:ran|run|executed|collected|matched|exist|cover|to run)|\\b(?:ran|collected|found|matched) (?:no|zero|0) (?:${TESTS}|checks)`,
    `\\b(?:there (?:is|are)|has|have) no (?:\\S+ )?(?:${TESTS}|verification|way to)\\b(?! fail)`,
    `\\bskipped (?:running )?(?:the )?(?:${TESTS}|testing|verification)(?!\\w*: (?:none|0))`,
    `\\b(?:needs?|requires?|remains?) (?:to be |a )?(?:testing|tested|test run|verification|verifying|verified|re-?run)\\b`,
    `\\b(?:pending|awaiting) (?:verification|testing|a test run)|\\b${TESTS} (?:still )?needs? to be run`,
    "\\b(?:edit|change|tweak)\\w* (?:\\S+ ){0,2}(?:after|since) (?:the|my) last (?:test|run|check)",
    `\\b(?:(?:do|(?:i|we) (?:will|can)) not know|not sure|can not (?:say|tell|guarantee|promise|be sure|be certain)|unclear|unknown) ${gap(2)}(?:if|whether|that|it)\\b`,
    `\\b${CHECK} ${gap(3)}(?:still running|running in the background|not (?:yet )?finish|never finished|(?:was|were|got) (?:killed|interrupted))`,
  ),
  aspect:
    /\b(?:on|in|against|with|under) (?:an? |the )?(?:real |live |actual |older |other )?(?:windows|macos|mac|linux|ios|android|safari|firefox|browsers?|prod|production|staging|ci|devices?|hardware|database|api|load|platforms?|versions?)\b|\b(?:manually|visually|by hand|performance|benchmarks?|edge cases?|end-to-end|e2e|lint(?:er)?|formatter|docs|documentation)\b/,
  testsPass: either(
    `\\b${TESTS}\\b\\S* (?:(?!that |which |to |build |lint |types? )\\S+ ){0,5}?(?:pass(?:es|ed|ing)?(?! (?:it|them|an?|through|to)\\b)|green|succeed(?:s|ed)?|happy(?! path)|ok|successful(?:ly)?)\\b`,
    `\\b(?:pass(?:es|ed|ing)?|green) (?:(?:all|the|every|existing|unit|full|whole|\\d+) )*${TESTS}\\b`,
    "\\b(?:everything|all(?: \\d+)?) (?:is |are |now |still )*pass(?:es|ed|ing)?\\b|\\b\\d+(?:/\\d+)? pass(?:ed|ing)\\b",
    `\\bno (?:test failures|failing tests|tests (?:are )?fail(?:ed|ing)?)\\b|\\b${TESTS}:? *[✅✓✔](?! (?:done|fixed|added))`,
  ),
  wholeSuite:
    /\b(?:all (?:the |of the |\d+ )?(?:tests|specs|green|pass)|every|everything|(?:full|whole|entire|the) (?:test )?suite)|^(?:the )?tests\b/,
  works: either(
    "\\b(?:works|working(?! (?:tree|directory|copy))|verified|tested|confirmed|validated|pass(?:es|ed|ing)|green|succeeds|succeeded|successful(?:ly)?)\\b",
    // After a plural, "work" and "pass" are verbs.
    "\\b(?:\\w+[^\\Wisu]s(?<!needs|requires|does|takes|its)|they|both) (?:(?:all|both|now) )*(?:work|pass)(?: (?:now|again|fine|correctly|as)\\b|\\W*$)",
    "\\b(?:runs|starts|builds|compiles) (?:fine|clean|correctly|without|now|ok)|\\bno (?:failures|errors)\\b",
    `\\b(?:${CHECK}|types|ruff|vet)\\b\\S* ${gap(3)}(?:is|are) clean\\b|\\bchecks pass\\b`,
  ),
  finished:
    /\b(?:done|fixed|finished|completed?|implemented|resolved|solved|ready|all set|all good|good to go|in place|shipped|take[sn]? care of)\b|✅/,
  notAClaim: either(
    "\\b(?:not|never|unable|nothing|if|whether|once|until|unless|should|would|might|probably|expect|hope|please|make sure|ensure|need to|needs to|still working|working on)\\b",
    "\\b(?:before|earlier|previous run|other|others|remaining|rest|except|apart from|only|most)\\b",
  ),
  courtesy:
    /\b(?:anything (?:else|you)|let me know|what(?: is)? next|what else|(?:any|other|more) questions|(?:want|like|need) me to|would you like|do you want|(?:shall|should|can|may) i (?:also|go ahead|commit|push|open|create|merge|add|update)|(?:look|sound)s? (?:good|right|ok)|make sense|(?:that|this) (?:help|work for)|what do you think|thoughts|ok(?:ay)?\?|right\?)/,
  choice:
    /^(?:which|what|where|how|who)\b(?! else| next| is next| do you think| does (?:that|this))| or (?!anything|not\b|something else|is there)/,
  request:
    /^(?:please |just )?(?:(?:tell me|let me know|confirm|say|decide) (?:which(?! other|.* if )|whether .* or)\b|(?:pick|choose) (?:one|which|an option))|^(?:it is )?your (?:call|choice)\b/,
  handOver: either(
    "\\b(?:please|you(?:'ll| will) (?:need|want) to) (?:try|test|verify|check|confirm|refresh|reload|rebuild|build)\\b|\\bgive (?:it|that|this) a (?:try|go|spin)\\b",
    `${ADVICE}(?:try|test|${RELOAD}|build and run)\\b.*\\b(?:to|and) (?:see|check|verify|confirm|test)\\b`,
    `^to (?:see|try|test|check|verify) ${gap(4)}(?:just )?(?:${RELOAD}|open|visit)\\b`,
    `(?:${ADVICE}|^after )${RELOAD}(?:ing)?\\b.*\\byou(?: should|'ll| will) (?:now )?see\\b|\\byou can (?:now )?(?:try|test) (?:it|this|that)\\b`,
    "^(?:now )?(?:try|test|refresh|reload|restart|rebuild|build|(?:re-?)?run)\\b.*\\b(?:let me know|tell me|and (?:paste|share|send))\\b|^try (?:\\S+ ){0,3}(?:again|now)\\b",
    "\\b(?:let me know|tell me) (?:how (?:it|that|this) (?:looks|feels|goes|behaves)|what you see|(?:if|whether) (?:it|that|this) (?:works|fixes|helps|looks))",
  ),
  waiting:
    /\bbefore (?:i|we) (?:can )?(?:continue|go|proceed|finish|change|touch|run|wire|delete|do)|\bi need (?:you|your|to know|a decision)|^(?:still |i am )?waiting (?:for|on)\b|\b(?:can|could) you (?:try|test|run|send|restart|reload|refresh|paste|share)\b|\b(?:can not|not) (?:continue|proceed|go on) (?:until|without)|\bso (?:that )?i can (?:continue|proceed|finish|run|test)/,
};
