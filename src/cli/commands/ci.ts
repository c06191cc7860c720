import { type CheckRun, runCheck } from "../../checks/receipts/run-check.ts";
import { checkCards } from "../../rounds/acceptance.ts";
import { readLedger } from "../../rounds/ledger/file.ts";
import type { Card } from "../../rounds/ledger/ledger.ts";
import { lintProject } from "../../rounds/lint.ts";
import { codeSpan } from "../../rounds/markdown.ts";
import { Failure } from "../../system/errors.ts";
import { portableRelative } from "../../system/paths.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { counted, oneLine, printable } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { print, talk } from "../kit/output.ts";

const LOGGED_LINES = 100;

interface Row {
  readonly fails: boolean;
  readonly result: string;
  /** From the project, and so never trusted as Markdown. */
  readonly texts: readonly string[];
}

/** In a code span, text cannot mention anyone, link anywhere or hold HTML. Only a bar still ends the cell. */
function cell(text: string): string {
  const line = oneLine(redactSecrets(text), 160);
  return line && codeSpan(line).replaceAll("|", "\\|");
}

function section(title: string, header: readonly string[], rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map(({ fails, result, texts }) => line([fails ? `**${result}**` : result, ...texts.map(cell)]));
  return [`### ${title}`, [line(["Result", ...header]), `|---|${"---|".repeat(header.length)}`, ...body].join("\n")];
}

/** Also puts the end of a failure's output into the job's log. */
function runRow({ receipt, output }: CheckRun, ...texts: string[]): Row {
  const fails = receipt.outcome !== "passed";
  if (fails) talk.info(printable(output).trimEnd().split("\n").slice(-LOGGED_LINES).join("\n"));
  const result = { passed: "passed", failed: "failed", empty: "no test ran", unknown: "no result" }[receipt.outcome];
  return { fails, result, texts: [...texts, receipt.command, receipt.line] };
}

function cardRow({ id, text, state, acceptance = "", evidence, reason }: Card, run: CheckRun | undefined): Row {
  if (run) return runRow(run, `${id}. ${text}`);
  const result = state === "done" ? "ticked, not run" : state;
  return { fails: false, result, texts: [`${id}. ${text}`, acceptance, evidence ?? reason ?? ""] };
}

export default defineCommand({
  meta: {
    description: "Run the checks, the lint and the cards, and sum them up in Markdown",
    details:
      "It does what `fable check`, `fable lint` and `fable check --cards` do, each to its end. The summary goes to stdout, and the output of what failed to stderr. Exits 1 if anything failed, or if there is nothing to run. Open cards are listed, and fail nothing.",
    examples: ['fable ci >> "$GITHUB_STEP_SUMMARY"'],
  },
  async run() {
    const { project, config } = await openProject();
    const request = { project, config, show: "report" } as const;
    const checks: Row[] = [];
    for (const [name, line] of Object.entries(config.checks)) {
      if (line.trim() === "") throw new Failure(`The check "${oneLine(name)}" has no command.`);
      talk.progress(`${oneLine(name)}: ${oneLine(line)}`);
      const run = await runCheck(line, { ...request, name });
      if (run.interrupted) return 130;
      checks.push(runRow(run, name));
    }
    const findings = lintProject(project).flatMap(({ path, findings }) =>
      findings.map(({ line, message }) => ({
        fails: true,
        result: "finding",
        texts: [`${portableRelative(project.root, path)}:${line}`, message],
      })),
    );
    const { checks: ticked } = await checkCards(request);
    if (ticked.some(({ run }) => run?.interrupted)) return 130;
    const runOf = ({ line }: Card): CheckRun | undefined =>
      ticked.find(({ card }) => card.line.number === line.number)?.run;
    const cards = readLedger(project).cards.map((card) => cardRow(card, runOf(card)));
    const rows = [...checks, ...findings, ...cards];
    if (rows.length === 0)
      throw new Failure("This project has no checks and no cards. `fable init` detects its checks.");
    const failures = rows.filter(({ fails }) => fails).length;
    const parts = [
      `## fable: ${failures > 0 ? counted(failures, "failure") : "nothing failed"}`,
      ...section("Checks", ["Check", "Command", "Summary"], checks),
      ...section("Lint", ["Where", "What"], findings),
      ...section("Cards", ["Card", "Acceptance", "Evidence"], cards),
    ];
    print(parts.join("\n\n"));
    return failures > 0 ? 1 : 0;
  },
});
