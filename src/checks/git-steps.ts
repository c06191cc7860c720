// What the output of `git commit` and `git push` shows: the checks that hooks ran, and whether the push arrived.
import { type Command, texts } from "../shell/command.ts";
import { readGitCall } from "../shell/git-call.ts";
import type { Ending, Judgement } from "./check.ts";
import { filesNamedIn, linesOf, readSigns } from "./output.ts";
import { runnersNamed } from "./runners.ts";
import { kindOfName } from "./tasks.ts";

/** Commit subjects, file names and the server's words may say anything. */
const GITS_OWN_LINE = /^(?:\[[^\]]+ [\da-f]{7,}\] |[\da-f]{7,} |remote:|(?:create|delete) mode |rename |[MADR?]{1,2} )/;
/** One job of pre-commit or prek, of Lefthook, and of lint-staged. */
const JOB_PASSED = /^(.+?)\.{3,}Passed$|^(?:✔️?|✓|\[COMPLETED\]) +(.+)/;
const JOB_FAILED = /^(.+?)\.{3,}Failed$|^(?:🥊|✗|✖|\[FAILED\]) +(?!lefthook)(.+)/;
/** npm, pnpm and Bun show each script as they start it. */
const SCRIPT_STARTED = /^[>$] (.+)/;
const WENT_THROUGH =
  /^\[[^\]]+ [\da-f]{7,}\] |^(?:\+ )?[\da-f]{7,}\.{2,3}[\da-f]{7,} +\S+ -> |^\* \[new \w+\] |^Everything up-to-date/;
const HOOK_FAILED = /^husky - .*(?:failed|exited with)/;
const PUSH_FAILED = /^error: failed to push|^! \[(?:remote )?rejected\]|^fatal: /;

export function gitStepOf(command: Command): "commit" | "push" | undefined {
  if (command.program !== "git") return undefined;
  const { subcommand, args } = readGitCall(command);
  if (subcommand !== "commit" && subcommand !== "push") return undefined;
  return texts(args).some((word) => /^(?:--dry-run|--help|-h)$/.test(word) || (subcommand === "push" && word === "-n"))
    ? undefined
    : subcommand;
}

/** A hook that trims white space or checks a message tries no code. */
function kindOfJob(title: string | undefined): Judgement["kind"] {
  const [first = "", second] = title?.toLowerCase().split(/[ :]+/) ?? [];
  if (/format|fmt|prettier|black|isort|commit|markdown|ya?ml|json|toml|staged|files|^check /i.test(title ?? ""))
    return undefined;
  const runners = runnersNamed(first);
  const runner =
    runners.find(({ words }) => words[0] === second) ??
    runners.find(({ kind }) => kind === "lint") ??
    runners.find(({ words }) => words.length === 0);
  const kind = runner?.kind ?? (first === "check" ? "lint" : kindOfName(`${first} ${second ?? ""}`));
  return kind === "run" ? undefined : kind;
}

function jobIn(lines: readonly string[], pattern: RegExp): Pick<Judgement, "kind" | "line"> | undefined {
  const jobs = lines.flatMap((line) => {
    const [, title, other] = pattern.exec(line) ?? [];
    const kind = kindOfJob(title ?? other);
    return kind ? [{ kind, line: line.replace(/\.{3,}/, " … ") }] : [];
  });
  return jobs.find(({ kind }) => kind === "test") ?? jobs[0];
}

/** The result of the checks that a hook visibly ran, if it ran any. */
export function readHookRun(output: string): Judgement | undefined {
  const all = linesOf(output);
  const lines = all.filter((line) => !GITS_OWN_LINE.test(line));
  const { testsFailed, testsPassed, failingTests, toolFailed, counts } = readSigns(lines.join("\n"), []);
  const counted = { kind: "test", passedTests: counts?.passed, failedTests: counts?.failed } as const;
  const failed = { outcome: "failed", files: filesNamedIn(lines) } as const;
  if (testsFailed) return { ...failed, ...counted, line: testsFailed, failingTests };
  const started = jobIn(lines, SCRIPT_STARTED);
  const stopped = lines.find((line) => HOOK_FAILED.test(line));
  const failedJob =
    jobIn(lines, JOB_FAILED) ?? (stopped && toolFailed ? ({ kind: "lint", line: toolFailed } as const) : undefined);
  if (failedJob) return { ...failed, ...failedJob };
  if (testsPassed) return { outcome: "passed", ...counted, line: testsPassed };
  const passedJob = jobIn(lines, JOB_PASSED) ?? (all.some((line) => WENT_THROUGH.test(line)) ? started : undefined);
  return passedJob && { outcome: "passed", ...passedJob };
}

/** How the line's last `git push` ended. Undefined if it has none. */
export function pushOutcome(
  commands: readonly Command[],
  { ending, exitCode, output }: Ending,
): "passed" | "failed" | "unknown" | undefined {
  const push = commands.findLast((command) => gitStepOf(command) === "push");
  if (!push) return undefined;
  const arrived = (line: string): boolean => !line.startsWith("[") && WENT_THROUGH.test(line);
  const lines = linesOf(output);
  const told = lines.findLast((line) => arrived(line) || PUSH_FAILED.test(line));
  if (ending !== "exited") return "unknown";
  if (push.decidesStatus && (exitCode === 0 || push === commands.at(-1))) return exitCode === 0 ? "passed" : "failed";
  return told === undefined ? "unknown" : arrived(told) ? "passed" : "failed";
}
