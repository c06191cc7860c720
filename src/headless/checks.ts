import type { Receipt } from "../checks/receipts/receipt.ts";
import { runCheck } from "../checks/receipts/run-check.ts";
import { commandRules, throughFable } from "../clients/claude/headless-call.ts";
import type { Config } from "../project/config/config.ts";
import type { Project } from "../project/project.ts";
import { UsageError } from "../system/errors.ts";
import { portableRelative } from "../system/paths.ts";
import { redactSecrets } from "../system/secrets.ts";
import { oneLine, printable } from "../system/wording.ts";
import { quoted } from "./client.ts";
import type { Meter } from "./meter.ts";
import type { RunRecord } from "./record.ts";

interface Check {
  /** Set for a declared check, which runs at the project's root. Any other runs where it was typed. */
  readonly name?: string;
  readonly command: string;
}

export interface CheckResult extends Pick<Receipt, "outcome" | "line"> {
  readonly name: string;
  readonly command: string;
  readonly exitCode: number;
  /** The end of it. */
  readonly output: string;
}

const KEPT_OUTPUT = 6000;

export function notPassed(results: readonly CheckResult[]): CheckResult[] {
  return results.filter(({ outcome }) => outcome !== "passed");
}

export function describeResults(results: readonly CheckResult[]): string {
  const describe = ({ command, outcome, exitCode, line, output }: CheckResult): string =>
    quoted("receipt", `$ ${command}\n${outcome} (exit ${exitCode}): ${line}\n\n${output}`.trimEnd());
  return results.map(describe).join("\n");
}

/** The commands that decide a run. They are read once, so an agent that edits the config cannot change them. */
export class Checks {
  readonly list: readonly Check[];

  /** Each of `chosen` is a command or a declared check's name. With none, all that are declared count. */
  constructor(
    chosen: readonly string[],
    private readonly config: Config,
  ) {
    const declared = Object.entries(config.checks).map(([name, command]) => ({ name, command }));
    const lookUp = (word: string): Check => declared.find(({ name }) => name === word) ?? { command: word };
    this.list = chosen.length > 0 ? chosen.map(lookUp) : declared;
    const empty = this.list.find(({ command }) => !command.trim());
    if (empty) throw new UsageError(`${empty.name ? `The check "${empty.name}"` : "A --check"} has no command.`);
  }

  /** Exactly these commands, since `make *` would allow `make deploy`. */
  get permissions(): string[] {
    return [...this.list.flatMap(({ command }) => [command, throughFable(command)]), "fable check"].flatMap(
      commandRules,
    );
  }

  describe({ cwd, root }: Project): string | undefined {
    const lines = this.list.map(({ name, command }) =>
      name && cwd !== root ? `${command}  # in ${portableRelative(cwd, root)}` : command,
    );
    const heading =
      "These checks must pass. You may run them exactly as written or, if one is refused, as `fable check -- 'LINE'`:";
    return lines.length > 0 ? `${heading}\n${quoted("checks", lines.join("\n"))}` : undefined;
  }

  async run(project: Project, meter: Meter, stage: string, record: RunRecord): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const { name, command } of this.list) {
      const shown = name ?? redactSecrets(oneLine(command, 80));
      const cwd = name ? project.root : project.cwd;
      meter.say(stage, `checking ${oneLine(shown)}`);
      const run = await runCheck(command, {
        project,
        config: this.config,
        name,
        cwd,
        show: "nothing",
        signal: meter.signal,
      });
      const outcome = run.exitCode === 0 ? run.receipt.outcome : "failed";
      const output = printable(run.output.slice(-KEPT_OUTPUT)).toWellFormed();
      results.push({ name: shown, command, outcome, line: run.receipt.line, exitCode: run.exitCode, output });
      if (run.interrupted) break;
      meter.say(stage, `${oneLine(shown)} ${outcome === "empty" ? "ran no tests" : outcome}`);
    }
    const checks = results.map((result) => ({
      ...result,
      command: redactSecrets(result.command),
      output: redactSecrets(result.output),
    }));
    record.writeJson("checks.json", { checks });
    return results;
  }
}
