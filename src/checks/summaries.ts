// Each pattern is matched against one trimmed line of limited length, so reading takes time in step with the output.

/** Jest, Vitest, Mocha, Bun, pytest, Cargo, RSpec, Minitest, ExUnit, Gradle, Deno, Playwright and more. Logs say it too. */
export const SOME_FAILED =
  /(?:^|[,;:|(=.] *|\b(?:Tests?|Files|with|and) +)[1-9]\d* (?:(?:tests?|subtests?|specs?|suites?|hooks?) )?(?:failed|failing|fail|failures?)(?:$|[,;.|)]| +(?:[|(\d]|in \d|out of|locally))/i;

/** Without one of these, such a count is in a log line of the code under test. */
export const RUNNERS_WORDS = /pass|total|^\d+ fail| in \d|test|spec|example|suite|assert/i;

/** Lines in which test runners sum up. */
export const TESTS_FAILED: readonly RegExp[] = [
  SOME_FAILED,
  /^=* ?(?:\d+ [a-z ]+, )*[1-9]\d* errors?(?:, \d+ [a-z ]+)* in [\d.]+ ?s/,
  // testthat, and runners that a project wrote for itself.
  /\bFAIL \(?[1-9]\d*(?:\)| \|)|\b(?:(?<!NO |\b0 )FAILURES? (?:DETECTED|FOUND)|(?<!NO |\b0 )TESTS? FAILED)\W*$/,
  /^\d+ (?:runs|tests|examples), .*\b[1-9]\d* errors?\b/,
  // Maven, .NET, PHPUnit, Pester, unittest.
  /^(?:\[\w+\] )?(?:Tests(?: run| Passed)?:|Failed!|Test summary:|Total tests:).*\b(?:Failures|Errors|Failed): +[1-9]/i,
  /^(?:FAILED \(|FAILURES!|ERRORS!|Failed!|Test Run Failed|Result: FAIL|\*\* TEST FAILED|test result: FAILED|DO \*NOT\* COMMIT)/,
  // node:test, TAP, Automake.
  /^[#ℹ] (?:fail|FAIL:|ERROR:) +[1-9]/,
  // Go, GoogleTest, Dart, Bazel, Swift Testing, Catch2, sbt.
  /^FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))|^\[ +FAILED +\] \d+ tests?|^Test [Cc]ase '.*' failed |Some tests failed\.$/,
  /^Executed \d+ out of \d+ tests?:.*\bfails?\b|Test run with \d+ tests?.* failed|^\[error\] Failed(?: tests)?:|\*\*\* \d+ TESTS? FAILED/,
];

/** Jest, Vitest, c8, pytest-cov, coverage.py, SimpleCov. */
export const MISSED_FLOOR =
  /^Jest: .*threshold|^ERROR: Coverage |^FAIL Required test coverage|^Coverage failure: |^SimpleCov failed/;

/** The run fails although every test that it counts may have passed. */
export const RUN_FAILED: readonly RegExp[] = [
  // Vitest, node:test, AVA, Playwright, pytest.
  /^Errors +[1-9]\d* errors?$|^[#ℹ] cancelled [1-9]|^[1-9]\d* (?:unhandled rejection|uncaught exception)s?$/,
  /^[1-9]\d* (?:tests? remained pending|interrupted$|errors? (?:was|were) not a part of any test)|^!+ (?:Interrupted|KeyboardInterrupt)/,
  // Bun.
  /^# Unhandled error between tests|^[1-9]\d* errors?$/,
  MISSED_FLOOR,
];

/** What `t.Error` and `t.Log` print. */
export const GO_TEST_LOG = /^\w+_test\.go:\d+: /;

/** A task runner says that its task failed. */
export const TASK_FAILED =
  /^g?make(?:\[\d+\])?: \*\*\*|^ninja: build stopped|^npm (?:ERR!|error)|ELIFECYCLE|^error Command failed|^error: (?:script "|[Rr]ecipe `)|^ERROR +(?:task|run) failed|^ERR_PNPM_RECURSIVE_\w+_FAIL|^NX +Running targets? .* failed|^Failed tasks:|^task: Failed to run|^rake aborted!/;

/** Lines that name one failing test. They tell more than a summary, but a passing suite may print them too. */
export const ONE_TEST_FAILED =
  /^(?:(?:--- )?FAIL(?:ED)?:?\s+\S|ERROR:? +\S*test|not ok \d|\(fail\) |[●✕✗×✖] (?!Console|\d+ problems?|failing tests)\S|test \S+ \.\.\. FAILED|rspec \.\/|\[ +FAILED +\] |Failed \S+ \[|\[-\] |\d+\) (?:(?:doc)?test .*\(\S+\)$|[\w\\]+::\w)|\[ERROR\] {3}\w+\.\w)|^\S+(?: > .+)? FAILED(?: +\[ *\d+%\])?$/;

/** Those among them that no tool prints for decoration, and a failure that make was told to ignore. */
export const PLAINLY_FAILED =
  /^(?:--- |\[)?FAIL(?:ED)?(?:$|[:\]!]| (?=\S))(?! *0\b)|^not ok \d(?!.*# TODO)|^AssertionError\b|^g?make.*Error \d+ \(ignored\)$/;
export const RETRIED = /\b(?:retry|retrying|retried|re-?run(?:ning|s)?|flaky|attempt \d)\b/i;

/** A passing test's own title may hold any words. */
export const TEST_TITLE = /^(?:[✓✔√]\s(?!Test run)|\(pass\)|ok \d|# Subtest)/;

export const TESTS_PASSED: readonly RegExp[] = [
  /(?:^|[,;:|(=.] *|\b(?:Tests?|Files|All) +)[1-9]\d* (?:(?:tests?|specs?) )?(?:passed|passing|pass)\b/i,
  /^(?:\d+ (?:doctests?|properties), )*[1-9]\d* (?:examples?|tests?|runs|specs?|doctests?),(?: \d+ assertions,)? 0 failures/,
  /^(?:\[\w+\] )?Tests run: [1-9]\d*, Failures: 0, Errors: 0|^(?:Passed!|Tests Passed:|Test summary:).*\b(?:Passed|succeeded): +[1-9]/,
  /^Ran [1-9]\d* tests? in |^OK \([1-9]\d* tests?|^OK(?: \((?:skipped|expected).*\))?$|^OK, but /,
  /^[#ℹ] (?:pass|PASS:) +[1-9]|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)/,
  /\bAll tests (?:passed|successful)|^100% tests passed|^\[ +PASSED +\] [1-9]|^\*\* TEST SUCCEEDED|^Test Run Successful/i,
  /^Executed [1-9]\d* tests?, with (?:\d+ tests? skipped and )?0 failures|Test run with [1-9]\d* tests?.* passed/,
  /^(?:BUILD SUCCESSFUL|\[INFO\] BUILD SUCCESS|NX +Successfully ran target)|^congratulations :\)|^PASS$/,
  /^Test case '.*' passed on /i,
  /^\[ FAIL 0 \|.*\| PASS [1-9]|^PASS \([1-9]\d*\) FAIL \(0\)/,
];

/** Passing lines that speak of one part only, and come with others when another part fails. */
export const PARTLY_PASSED =
  /^ok\s|^PASS$|^test result|^\d+ pass(?:ing)?\b|^[#ℹ] pass|^Ran \d|Tests run:|^\[ +PASSED|^Test case /i;
/** A build tool says this with or without tests. */
export const BUILD_PASSED = /BUILD SUCCESS|^NX |^PASS$|^OK(?: \((?:skipped|expected).*\))?$/;

export const NO_TESTS: readonly RegExp[] = [
  /\bno tests? (?:ran|found|to run|were found|executed|collected|is available|match(?:es|ed)?|files? found|suite found)|\[no test files\]|^No (?:examples|specs) found|There are no tests to run|^Tests are skipped|\] Tests are skipped/i,
  /^(?:Ran|running|Executed|collected|Found) 0 (?:tests?|items)|^0 (?:passing|pass|examples|tests|runs|specs)\b|^0 passed, 0 failed/,
  /^[#ℹ] (?:tests|pass|TOTAL:) +0$|^Tests:? +(?:0 total|no tests|\d+ (?:skipped|todo)(?:, \d+ total| \(\d+\)))|Tests run: 0,|^1\.\.0\b/,
  /^=* ?(?:\d+ (?:skipped|deselected|warnings?),? )+in [\d.]+ ?s|^test result: ok\. 0 passed|:test NO-SOURCE/,
  /No test targets were found|^ok \| 0 passed|\] 0 tests run:|\[no tests to run\]/,
  // Under `-cover`, Go says this of a package without tests.
  /^\S+\s+coverage: 0\.0% of statements$|^\d+ (?:tests? )?skipped$|^Skipped! |^Tests: \d+, Assertions: 0, Skipped/,
];

/** These speak of one package, and others may have had tests. */
export const PARTLY_EMPTY =
  /\[no test(?: files|s to run)\]|coverage: 0\.0%|^testing: warning|:test NO-SOURCE|\] No tests to run|^No test matches/;
/** Gradle counts no tests, and only names the task of each module that has some. */
export const MODULE_TESTED = /^> Task \S*:test(?:\w+Test)?(?: UP-TO-DATE| FROM-CACHE)?$/;

/** Errors of compilers, linters and the tools that start them. */
export const TOOL_FAILED: readonly RegExp[] = [
  /\berror (?:TS|CS|MSB|BC|FS)\d+|^error(?:\[\w+\])?: |^error [•-] |^\*\* \(\w+Error\) |^Execution halted$|^\S+:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b|^\d+:\d+ +error /,
  /^(?:vet(?:\.exe)?: )?\S+\.go:\d+:\d+: |^[1-9]\d* issues?:$|^\S+\.py:\d+:\d+: [A-Z]+\d+|^e: \S|^(?:PHP )?(?:Parse|Fatal) error|\^-*\^? SC\d+ \((?:error|warning)/,
  /\bFound [1-9]\d* errors?\b(?!.* 0 remaining)|^✖ \d+ problems? \([1-9]|\b([1-9]\d*) offenses? detected(?!, \1 offenses? corrected)|^[1-9]\d* (?:errors?\b|Error\(s\))/,
  /\bBUILD FAIL(?:ED|URE)|^Build (?:failed|error)|^Failed to compile|error during build|Code style issues found|would be reformatted/i,
  /^\[ERROR\] |^\S.*\.{3}Failed$|^Would reformat: /,
  TASK_FAILED,
];

export const CRASHED =
  /^(?:Traceback \(most recent|panic: |Exception in thread|Unhandled exception|Uncaught |Segmentation fault)|^thread '.*panicked at|^(?:[\w.]+\.)?(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?(?::|$)|: (?:line \d+: )?(?:syntax error|unbound variable)|\(core dumped\)|\.rb:\d+:in /;

/** A line of a stack trace. */
export const STACK_FRAME = /^(?:at \S|File ".*", line \d|Traceback |Node\.js v\d|Execution halted|#\d+ )/;

/** The code was never tried. */
export const NOT_STARTED: readonly RegExp[] = [
  // The program or the task is missing. What a shell's start-up file lacks does not count.
  /^(?!\S*(?:rc|profile|zshenv):).*(?:command not found|: \d+: \S+: not found$)|is not recognized as |could not determine executable/,
  /No module named '?(?:pytest|mypy|ruff|flake8|tox|nox|pylint)\b|^error: Failed to spawn|^\S*sh: (?:line \d+: )?\S+: (?:No such file or directory|Permission denied)$/,
  /Missing script|Script not found|Command "\S+" not found|no such command|no test specified|\bno task \S+ found|does not contain recipe|Task '\S+' not found/,
  /No rule to make target [`'][\w:-]+'\. +Stop|no makefile found|^\(eval\):\d+: (?:parse error|no matches found|no such file)/,
  // The machine lacks what it runs on.
  /Cannot connect to the Docker daemon|JAVA_HOME is (?:not set|set to an invalid)|SDK location not found|Unable to find a (?:device|destination) matching/,
  // Its options are wrong.
  /error: unrecognized arguments|^(?:\S+ ){0,3}\W?unknown (?:option|flag|shorthand flag|compiler option)|^error: unexpected argument|^flag provided but not defined|^invalid value .* for flag/i,
  // It is the wrong folder, or the wrong target.
  /file or directory not found:|: can't open file '|Could not read package\.json|ERR_PNPM_NO_\w*(?:MANIFEST|SCRIPT)|Could not locate Gemfile|there is no POM|MSB100[39]/,
  /could not find `Cargo\.toml`|^error: (?:no (?:library|bin|test) targets? |package ID specification|manifest path )/,
  /cannot find main module|go\.mod file not found|does not contain main module|^stat \S+: directory not found|^pattern \S+: lstat |matched no packages|^no Go files in |^go: cannot write multiple packages/,
];

/** Python lacks a package or Django its settings, so that the tests or the script could not be loaded. */
export const NOT_LOADED = /\bModuleNotFoundError: No module named|\bexceptions\.Improperly|\bAppRegistryNotReady\b/;
/** What unittest reports in place of a test that it was asked for and cannot find. */
export const NO_SUCH_TEST = /\(unittest\.loader\._FailedTest/;

/** A complaint about a line of source. */
export const LOCATED = /^\S+\.\w+[:(]\d+[:,]\d+/;

export const NO_SUCH_FOLDER = /\bcd:.*(?:no such file or directory|not a directory|can't cd to)|Cannot find path '/i;

/** A place in a source file, as compilers, linters and stack traces print it. */
export const SOURCE_PATH =
  /^(?:[A-Za-z]:)?[\w@.[\]+/\\-]*[\w\]]\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|rs|go|java|kts?|scala|cs|fs|rb|php|swift|exs?|dart|[ch](?:pp)?|cc|sh|ps1|lua|R|zig|hs)(?=$|[:(])/;
