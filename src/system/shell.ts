import { dirname, join } from "node:path";
import { statOf } from "./files.ts";

function gitBash(): string | undefined {
  const git = Bun.which("git");
  // The `bash` on a Windows PATH is often WSL's, which sees another file system.
  const beside = git ? ["..", "../.."].map((up) => join(dirname(git), up, "bin", "bash.exe")) : [];
  return [process.env.CLAUDE_CODE_GIT_BASH_PATH, ...beside].find((path) => path && statOf(path));
}

/** The words that run a user's command line: under bash where there is one, as Claude Code does, else sh or cmd. */
export function shellInvocation(commandLine: string): string[] {
  if (process.platform !== "win32") return [Bun.which("bash") ?? "/bin/sh", "-c", commandLine];
  const bash = gitBash();
  return bash ? [bash, "-c", commandLine] : [process.env.ComSpec ?? "cmd.exe", "/d", "/s", "/c", `"${commandLine}"`];
}

/** The word as a POSIX shell needs it to stay one word of plain text. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
