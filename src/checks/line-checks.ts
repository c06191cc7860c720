import type { Command } from "../shell/command.ts";
import { readGitCall } from "../shell/git-call.ts";
import { isListed } from "../system/characters.ts";
import type { Check } from "./check.ts";
import { doesWork } from "./command-line.ts";
import { gitStepOf, readHookRun } from "./git-steps.ts";
import { filesReached } from "./imports.ts";
import { readSigns } from "./output.ts";
import { programOf, testArguments } from "./programs.ts";
import { HTTP_CLIENTS } from "./quick.ts";
import { recogniseCheck } from "./recognise.ts";
import { readSelection } from "./selection.ts";
import { BUILD_PASSED } from "./summaries.ts";
import { visibilityOf } from "./visibility.ts";

interface CommandCheck {
  readonly command: Command;
  readonly check: Check;
}

/** HTTPie takes `:3000/path` for this machine. */
const LOCAL_ADDRESS =
  /^(?:(?:https?|wss?):\/\/)?(?:(?:[\w.-]+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])(?:$|[:/?])|^:\d{2,5}(?:$|\/)|^https?:\/\/[\w.-]+\.test(?:$|[:/])/;

function requestCheck({ program, args, place }: Command): Check | undefined {
  const isLocal = place !== "remote" && args.some(({ text }) => LOCAL_ADDRESS.test(text));
  return isLocal && isListed(program, HTTP_CLIENTS)
    ? { kind: "run", via: "request", targets: [], filters: [] }
    : undefined;
}

function programCheck(command: Command): Check | undefined {
  const program = programOf(command);
  const targets = program && command.cwd ? filesReached(program, command.cwd) : [];
  return targets.length > 0 ? { kind: "run", targets, filters: [] } : undefined;
}

/** The known runners in a line and, if they count, its runs of code that lies on this disk and its requests to local servers. */
export function knownChecks(commands: readonly Command[], withPrograms: boolean): CommandCheck[] {
  return commands.flatMap((command) => {
    const check =
      recogniseCheck(command) ?? (withPrograms ? (requestCheck(command) ?? programCheck(command)) : undefined);
    return check ? [{ command, check }] : [];
  });
}

/** A runner that no table lists shows itself: it is asked for tests, and it sums them up. */
export function unlistedRunner(commands: readonly Command[], output: string): CommandCheck[] {
  const command = commands.findLast(testArguments);
  if (!command) return [];
  const { testsPassed, testsFailed } = readSigns(output, visibilityOf(command, commands).ownWords ?? []);
  const summary = testsFailed ?? testsPassed;
  if (summary === undefined || BUILD_PASSED.test(summary)) return [];
  return [{ command, check: { kind: "test", ...readSelection(testArguments(command) ?? []) } }];
}

/** These print nothing that could be taken for a hook's report. */
function isQuietBesideGit(command: Command): boolean {
  if (command.program === "git") return !/^(?:diff|show|grep|blame)$/.test(readGitCall(command).subcommand);
  const isMessage = command.program === "cat" && command.args.length === 0;
  return (
    isMessage ||
    !doesWork(command) ||
    command.pipedFrom !== undefined ||
    /^(?:rm|sleep|pwd)$/.test(command.program) ||
    (command.program === "echo" && !/pass/i.test(command.args[0]?.text ?? ""))
  );
}

/** The checks that a git hook visibly ran during the line's commit or push. */
export function hookChecks(commands: readonly Command[], output: string): CommandCheck[] {
  const command = commands.findLast(gitStepOf);
  const kind = command && commands.every(isQuietBesideGit) ? readHookRun(output)?.kind : undefined;
  return command && kind ? [{ command, check: { kind, via: "git-hook", targets: [], filters: [] } }] : [];
}
