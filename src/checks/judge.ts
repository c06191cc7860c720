import { type Ending, type Judgement, neverStarted, PRECEDED, UNREADABLE, unknown } from "./check.ts";
import { failure, failureShown, fromOutput, type Step, success, swallowedFailure, type Trial } from "./from-output.ts";
import { readHookRun } from "./git-steps.ts";
import { filesNamedIn, linesOf, readSigns, type Signs } from "./output.ts";
import { NO_SUCH_FOLDER } from "./summaries.ts";

const REFUSED =
  /Failed to connect|Connection ?refused|Couldn't connect|Could not resolve host|actively refused|^(?:[\w ]+[:= ] ?)?000$/i;
const SERVER_ERROR =
  /^(?:< )?HTTP\/[\d.]+ 5\d\d|returned error: 5\d\d|\bInternal Server Error\b|^(?:HTTP|status|code)[:= ]+5\d\d$/i;
const SERVING = /\b(?:listening|running|serving|started|ready|local:)\s.{0,60}(?:\bport \d|:\d{4,5}\b)/i;

/** The step's own exit status, where the line's status or an echo gives it away. */
function ownStatus({ visibility, exitCode, printed }: Trial): number | undefined {
  const { decides, sharesStatus, lastProgram, statusEcho, failureEcho, successEcho } = visibility;
  if (successEcho !== undefined && printed.includes(successEcho.trim())) return 0;
  if (decides && (exitCode === 0 || !sharesStatus)) return exitCode ?? 1;
  if (lastProgram && exitCode) return exitCode;
  if (failureEcho !== undefined) return printed.includes(failureEcho.trim()) ? 1 : exitCode === 0 ? 0 : undefined;
  if (!statusEcho) return undefined;
  const [before = "", after = ""] = statusEcho;
  const echoed = printed
    .filter((line) => line.startsWith(before.trim()) && line.endsWith(after.trim()))
    .map((line) => line.slice(before.trim().length, line.length - after.trim().length).trim())
    .findLast((value) => /^\d{1,3}$/.test(value));
  return echoed === undefined ? undefined : Number(echoed);
}

/** An answer of any kind but a server error shows the program at work: a 404 or a 401 may be what was wanted. */
function judgeRequest(trial: Trial, status: number | undefined): Judgement {
  const { lines } = trial.signs;
  const refusal = lines.find((line) => REFUSED.test(line));
  if (refusal !== undefined || status === 7) return neverStarted(refusal ?? "nothing listens at that address");
  const error = lines.findLast((line) => SERVER_ERROR.test(line));
  if (error !== undefined) return { outcome: "failed", line: error };
  if (status === 0) return { outcome: "passed", line: "the server answered" };
  return lines.length > 0 ? UNREADABLE : unknown("nothing shows that the server answered", "unconfirmed");
}

function judgeTrial(trial: Trial): Judgement {
  const { check, visibility, signs } = trial;
  const missed = trial.printed.find(
    (line) =>
      NO_SUCH_FOLDER.test(line) && visibility.folders?.some((folder) => line.includes(folder.replace(/^\.[/\\]/, ""))),
  );
  if (missed !== undefined) {
    const ranAnyway = check.kind === "test" && signs.testsPassed !== undefined;
    return (
      failureShown(trial, false) ?? (ranAnyway ? unknown(`it ran in another folder: ${missed}`) : neverStarted(missed))
    );
  }
  if (check.via === "git-hook") return readHookRun(trial.output) ?? UNREADABLE;
  const status = ownStatus(trial);
  if (check.via === "request") return judgeRequest(trial, status);
  if (status === undefined) return fromOutput(trial);
  if (status !== 0) return failure(trial, status);
  const swallowed = swallowedFailure(trial);
  if (swallowed === undefined) return success(trial);
  return { outcome: "failed", line: `${swallowed} … though it exited 0`, failingTests: signs.failingTests };
}

/** What may have let the line exit 0 without running this check, as in `true || npm test`. */
function skippedBy({ check, visibility, signs, alone }: Trial, previous: Step | undefined): string | undefined {
  const { fallback, conditional, signOfRun } = visibility;
  const isSummedUp = signs.testsPassed !== undefined && (check.kind === "test" || alone);
  if (conditional && !isSummedUp && (conditional !== "alone" || signs.lines.length === 0)) return "a condition";
  if (signs.testsPassed) return undefined;
  // In `pytest || python -m pytest`, one of the two has passed.
  if (fallback && previous?.check.kind !== check.kind) return "`||`";
  return signOfRun === undefined || signs.lines.some((line) => line.includes(signOfRun)) ? undefined : "`--if-present`";
}

function judgeStep(trial: Trial, previous: Step | undefined, { ending }: Ending): Judgement {
  const { check, visibility, signs } = trial;
  // A server never ends by itself, so it is cut off or left running.
  const isCutOff = ending === "timeout" || trial.exitCode === 124 || visibility.background;
  const serves = check.kind === "run" && isCutOff && !signs.crashed && signs.lines.find((line) => SERVING.test(line));
  if (serves) return { outcome: "passed", line: serves };
  if (ending === "timeout") return { outcome: "failed", line: "it timed out", cause: "timeout" };
  if (ending === "interrupted") return unknown("it was interrupted", "unfinished");
  if (ending === "background" || (visibility.background && !(signs.testsPassed ?? signs.testsFailed))) {
    return unknown("it went to the background and has reported no result", "unfinished");
  }
  const judgement = judgeTrial(trial);
  const { outcome, cause, kind = check.kind } = judgement;
  const skip = outcome === "passed" || judgement === UNREADABLE ? skippedBy(trial, previous) : undefined;
  if (skip) return unknown(`${skip} may have skipped it, and nothing shows that it ran`, "skipped");
  if (outcome === "unknown" || cause === "start") return judgement;
  const counts = kind === "test" ? signs.counts : undefined;
  const files = outcome === "failed" ? filesNamedIn(signs.lines) : undefined;
  return { ...judgement, files, passedTests: counts?.passed, failedTests: counts?.failed };
}

/** Of two test runs, as with and without a fix: if a whole run passes after the last failure, that is the second. */
function ofSecondRun(signs: Signs): Signs {
  if (signs.testsFailed === undefined || signs.endsFailing) return signs;
  const rest = readSigns(signs.lines.slice(signs.lines.lastIndexOf(signs.testsFailed) + 1).join("\n"), []);
  return rest.testsPassed ? rest : signs;
}

interface Section {
  readonly output: string;
  readonly signs: Signs;
}

/** What was printed between the headings that the line echoes around a test run, if that can be trusted to be all. */
function sectionOf({ check, visibility }: Step, whole: Section): Section {
  const { headingBefore, headingAfter, ownWords = [] } = visibility;
  if (check.kind !== "test" || (headingBefore ?? headingAfter) === undefined) return whole;
  const lines = whole.output.split("\n");
  const trimmed = lines.map((line) => line.trim());
  // A loop prints its headings more than once.
  const places = [headingBefore, headingAfter].map((heading) => (heading ? trimmed.indexOf(heading) : -1));
  const [before = -1, after = -1] = places;
  if (places.some((at) => at >= 0 && trimmed.lastIndexOf(trimmed[at] ?? "") !== at)) return whole;
  if (after < 0 ? before < 0 : after < before) return whole;
  const output = lines.slice(before + 1, after < 0 ? undefined : after).join("\n");
  const signs = readSigns(output, ownWords);
  // Some clients put standard error last, so a silent section proves nothing, but of Go, which reports on standard output.
  const hasVerdict = (signs.testsPassed ?? signs.testsFailed ?? signs.failingTests[0]) !== undefined;
  const isOwnSilence = check.tool === "go test" && whole.signs.notStarted.length === 0;
  return (hasVerdict || isOwnSilence) && signs.runFailed === whole.signs.runFailed ? { output, signs } : whole;
}

/** The outcome of each check in one command line, from the line's single status and mingled output. */
export function judgeSteps(steps: readonly Step[], ending: Ending): Judgement[] {
  const whole = { output: ending.output, signs: readSigns(ending.output, steps[0]?.visibility.ownWords ?? []) };
  const sections = steps.map((step) => sectionOf(step, whole));
  const line = { exitCode: ending.exitCode, printed: linesOf(ending.output), alone: steps.length === 1 };
  const judged = steps.map((step, at) => {
    const { output, signs } = sections[at] ?? whole;
    const mingles = (other: number): boolean =>
      [output, whole.output].includes(sections[other]?.output ?? "") || output === whole.output;
    const sameKind = steps.filter(({ check }, other) => check.kind === step.check.kind && mingles(other));
    const own =
      step.check.kind === "test" && sameKind.length === 2 && step === sameKind[1] ? ofSecondRun(signs) : signs;
    const trial = { ...step, ...line, output, signs: own, aloneOfKind: sameKind.length === 1 };
    const judgement = judgeStep(trial, steps[at - 1], ending);
    // The counts of several runs cannot be told apart, so the last of them holds their sum.
    return step === sameKind.at(-1) || !judgement.passedTests
      ? judgement
      : { ...judgement, passedTests: undefined, failedTests: undefined };
  });
  if (ending.exitCode === 0 || ending.ending !== "exited") return judged;
  // In `a && b`, b did not run if a failed. A failure that could be either's is laid on the first that shows it.
  const first = steps.findIndex(({ visibility }, at) => visibility.decides && judged[at]?.outcome === "failed");
  const didNotRun = (at: number): boolean =>
    first >= 0 && at > first && steps[at]?.check.kind !== steps[first]?.check.kind && judged[at]?.cause !== "start";
  return judged.map((judgement, at) => (didNotRun(at) ? PRECEDED : judgement));
}
