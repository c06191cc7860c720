/** Lines in which test runners sum up. Each is matched against one trimmed line. */
export const TESTS_FAILED: readonly RegExp[] = [
  // Jest, Vitest, Mocha, Bun, pytest, Cargo, RSpec, Minitest, ExUnit, Gradle, Deno, Playwright, Pest and more.
  /(?:^|[,;:|(=.] *|\b(?:Tests?|Files|with|and) +)[1-9]\d* (?:(?:tests?|specs?|suites?) )?(?:failed|failing|fail|failures?)(?:$|[,;.|)]| +(?:[|(\d]|in \d|out of|locally))/i,
  /^=* ?(?:\d+ \w+, )*[1-9]\d* errors?(?:, \d+ \w+)* in [\d.]+ ?s/,
  /^\d+ (?:runs|tests|examples), .*\b[1-9]\d* errors?\b/,
  // Maven, .NET, PHPUnit, Pester, unittest.
  /^(?:\[\w+\] )?(?:Tests(?: run| Passed)?:|Failed!|Test summary:|Total tests:).*\b(?:Failures|Errors|Failed): +[1-9]/i,
  /^(?:FAILED \(|FAILURES!|ERRORS!|Failed!|Test Run Failed|Result: FAIL|\*\* TEST FAILED|test result: FAILED)/,
  // node:test, TAP, Automake.
  /^[#ℹ] (?:fail|FAIL:|ERROR:) +[1-9]/,
  // Go, GoogleTest, Dart, Bazel, Swift Testing, Catch2, sbt.
  /^FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))|^\[ +FAILED +\] \d+ tests?|Some tests failed\.$/,
  /^Executed \d+ out of \d+ tests?:.*\bfails?\b|Test run with \d+ tests?.* failed|^\[error\] Failed(?: tests)?:|\*\*\* \d+ TESTS? FAILED/,
];

/** Lines that name one failing test. They tell more than a summary, but a passing suite may print them too. */
export const ONE_TEST_FAILED =
  /^(?:(?:--- )?FAIL(?:ED)?:?\s+\S|ERROR:? +\S*test|not ok \d|\(fail\) |[●✕✗×✖] (?!Console|\d+ problems?|failing tests)\S|test \S+ \.\.\. FAILED|rspec \.\/|\[ +FAILED +\] |Failed \S+ \[|\[-\] )|^\S+(?: > .+)? FAILED(?: +\[ *\d+%\])?$/;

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
  /^(?:BUILD SUCCESSFUL|\[INFO\] BUILD SUCCESS)|^congratulations :\)/,
];

/** Passing lines that speak of one part only, and come with others when another part fails. */
export const PARTLY_PASSED = /^ok\s|^test result|^\d+ pass(?:ing)?\b|^[#ℹ] pass|^Ran \d|Tests run:|^\[ +PASSED/i;
/** A build tool says this with or without tests. */
export const BUILD_PASSED = /BUILD SUCCESS|^OK(?: \((?:skipped|expected).*\))?$/;

export const NO_TESTS: readonly RegExp[] = [
  /\bno tests? (?:ran|found|to run|were found|executed|collected|is available|match(?:es|ed)?|files? found|suite found)|\[no test files\]|^No (?:examples|specs) found|There are no tests to run|^Tests are skipped|\] Tests are skipped/i,
  /^(?:Ran|running|Executed|collected|Found) 0 (?:tests?|items)|^0 (?:passing|pass|examples|tests|runs|specs)\b/,
  /^[#ℹ] (?:tests|pass|TOTAL:) +0$|^Tests:? +(?:0 total|no tests|\d+ (?:skipped|todo)(?:, \d+ total| \(\d+\)))|Tests run: 0,|^1\.\.0\b/,
  /^=* ?(?:\d+ (?:skipped|deselected|warnings?),? )+in [\d.]+ ?s|^test result: ok\. 0 passed|:test NO-SOURCE/,
  /No test targets were found|^ok \| 0 passed|\] 0 tests run:|\[no tests to run\]/,
];

/** Errors of compilers, linters and the tools that start them. */
export const TOOL_FAILED: readonly RegExp[] = [
  /\berror (?:TS|CS|MSB|BC|FS)\d+|^error(?:\[\w+\])?: |^\S+:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b|^\d+:\d+ +error /,
  /^\S+\.go:\d+:\d+: |^\S+\.py:\d+:\d+: [A-Z]+\d+|^e: \S|^(?:PHP )?(?:Parse|Fatal) error|\^-*\^? SC\d+ \((?:error|warning)/,
  /\bFound [1-9]\d* errors?|^✖ \d+ problems? \([1-9]|\b[1-9]\d* offenses? detected|^[1-9]\d* (?:errors?\b|Error\(s\))/,
  /\bBUILD FAIL(?:ED|URE)|^Build (?:failed|error)|^Failed to compile|error during build|Code style issues found|would be reformatted/i,
  /^\[ERROR\] |^g?make(?:\[\d+\])?: \*\*\*|^ninja: build stopped|^npm (?:ERR!|error)|ELIFECYCLE|^error Command failed|^error: script /,
];

export const CRASHED =
  /^(?:Traceback \(most recent|panic: |Exception in thread|Unhandled exception|Uncaught |Segmentation fault)|^thread '.*panicked at|^(?:[\w.]+\.)?(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?(?::|$)|: (?:line \d+: )?(?:syntax error|unbound variable)|\(core dumped\)|\.rb:\d+:in /;

/** The runner itself was missing or misused, so the code was never tried. */
export const NOT_STARTED =
  /: (?:command )?not found$|command not found:|is not recognized as |No module named '?(?:pytest|mypy|ruff|flake8|tox|nox|pylint)\b|Missing script|Script not found|Command "\S+" not found|No rule to make target [`'](?:test|check|lint|build)|could not determine executable|unrecognized arguments|[Uu]nknown option|no such command|file or directory not found:|no test specified|Could not read package\.json|could not find `Cargo\.toml`/;
