import type { RuleContext } from "../../project/rule.ts";
import { type Command, texts } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { commandsOf } from "../command-line.ts";
import { type DeclaredRun, declaredCheck, declaredName } from "../declared.ts";
import type { Receipt } from "./receipt.ts";
import { readReports } from "./report.ts";
import { lineReceipts } from "./whole-line.ts";

/** Whether a command is one of fable's that runs checks or acceptance commands. */
export function runsThroughFable({ program, args, wrappers }: Command): boolean {
  return wrappers.includes("fable") || (program === "fable" && /^(?:check|card done)\b/.test(texts(args).join(" ")));
}

/** The declared checks that a `fable check [NAME]` stands for. */
export async function namedByFable(command: Command, { project, config }: RuleContext): Promise<DeclaredRun[]> {
  const options = readOptions(command.args, { valued: "--timeout" });
  const [subcommand, ...names] = texts(options.operands);
  if (command.program !== "fable" || subcommand !== "check" || options.has("--cards", "--help", "-h")) return [];
  const runs: DeclaredRun[] = [];
  for (const [name, line] of Object.entries(config.checks)) {
    if (names.length > 0 && !names.includes(name)) continue;
    runs.push({ name, line, check: declaredCheck(name, await commandsOf(line, project.root)), commands: [command] });
  }
  return runs;
}

/** The receipts that fable reported in its output but could not store. */
export async function reportedReceipts(
  command: Command,
  output: string,
  { project, config }: RuleContext,
): Promise<Receipt[]> {
  const cwd = (command.wrappers.includes("fable") && command.cwd) || project.root;
  const found: Receipt[] = [];
  for (const { line, ending } of readReports(output)) {
    const name = cwd === project.root ? declaredName(line, config.checks) : undefined;
    const { parts, whole } = await lineReceipts({ line, name, cwd }, ending);
    found.push(...parts.map(({ receipt }) => receipt), whole);
  }
  return found;
}
