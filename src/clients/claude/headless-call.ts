import { forEachChild, parse, type SyntaxNode } from "unbash";
import { shellQuote } from "../../system/shell.ts";

/** What Claude Code is started with when nobody is at the keyboard. */
export interface HeadlessCall {
  /** `work` edits files. `bare` does too, without any hook, rule, skill or CLAUDE.md. `judge` is bare and only reads. */
  readonly role: "work" | "bare" | "judge";
  readonly model?: string;
  /** The id of a session to continue. */
  readonly resume?: string;
  readonly systemPrompt?: string;
  readonly outputSchema?: object;
}

const STREAMING = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
const JUDGE = ["--safe-mode", "--strict-mcp-config", "--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"];
const CHOOSES_MODE = /^--(permission-mode(=|$)|dangerously-skip-permissions$)/;

function option(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}`, value];
}

function roleArguments({ role }: HeadlessCall, fromUser: readonly string[]): string[] {
  if (role === "judge") return JUDGE;
  const mode = fromUser.some((word) => CHOOSES_MODE.test(word)) ? undefined : "acceptEdits";
  return [...fromUser, ...option("permission-mode", mode), ...(role === "bare" ? ["--safe-mode"] : [])];
}

/** The user's own arguments come first, so that those which fable depends on win. A judge gets none of them. */
export function headlessArguments(
  call: HeadlessCall,
  run: { readonly fromUser: readonly string[]; readonly settingsFile: string; readonly budgetUsd: number },
): string[] {
  // The budget counts this process alone, although the cost that it reports includes the session it resumes.
  const budget = Number.isFinite(run.budgetUsd) ? Math.max(run.budgetUsd, 0.000001).toFixed(6) : undefined;
  return [
    ...roleArguments(call, run.fromUser),
    ...STREAMING,
    ...option("settings", run.settingsFile),
    ...option("model", call.model),
    ...option("resume", call.resume),
    ...option("max-budget-usd", budget),
    ...option("append-system-prompt", call.systemPrompt),
    ...option("json-schema", call.outputSchema && JSON.stringify(call.outputSchema)),
  ];
}

/**
 * The message for stdin. The client acts on a leading `/` and attaches any file named with `@`, even outside the
 * project, but only in the last block of a message. So outside text goes in the first, and ours in the last.
 */
export function headlessInput(material: string, instruction: string): string {
  const content = [material, instruction].map((text) => ({ type: "text", text }));
  return `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
}

/** Each command of a line as it is written, without its redirections. */
function commandsIn(node: SyntaxNode, line: string): string[] {
  if (node.type === "Command") {
    const words = [...node.prefix, node.name, ...node.suffix].filter((word) => word !== undefined);
    const kept = words.filter((word) => !node.redirects.some((redirect) => redirect === word));
    return [kept.map(({ pos, end }) => line.slice(pos, end)).join(" ")];
  }
  const found: string[] = [];
  forEachChild(node, (child) => void found.push(...commandsIn(child, line)));
  return found;
}

/** The client refuses some lines whatever the rules say, such as one in parentheses, but not as a quoted word. */
export function throughFable(commandLine: string): string {
  return `fable check -- ${shellQuote(commandLine.trim())}`;
}

/** Permission rules for one command line, in which `*` matches anything. The client judges each of its commands apart. */
export function commandRules(commandLine: string): string[] {
  const line = commandLine.trim();
  const forms = new Set([line, ...commandsIn(parse(line), line).filter(Boolean)]);
  return [...forms].flatMap((form) => {
    const escaped = form.replace(/[\\()]/g, "\\$&");
    return [`Bash(${escaped})`, `PowerShell(${escaped})`];
  });
}

/** Set by a session for its own shell. A session that fable starts from there must not take them for its own. */
export const OUTER_SESSION_VARIABLES = [
  "CLAUDECODE",
  "CLAUDE_CODE_SESSION_ID",
  "CLAUDE_PROJECT_DIR",
  "FABLE_SESSION_ID",
  "FABLE_CARD_ID",
];

/** A permission rule for all that lies in a folder. An absolute path starts with `//`, and `C:` is spelled `/c`. */
export function readRule(folder: string): string {
  const posix =
    process.platform === "win32"
      ? folder.replaceAll("\\", "/").replace(/^\w:/, (drive) => `/${drive.charAt(0).toLowerCase()}`)
      : folder;
  return `Read(/${posix.replace(/[()]/g, "\\$&")}/**)`;
}
