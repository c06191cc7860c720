import { dirname, join } from "node:path";
import { statOf } from "../system/files.ts";
import { chosenBash } from "./index.ts";

function gitBash(): string | undefined {
  const git = Bun.which("git");
  // The `bash` on a Windows PATH is often WSL's, which sees another file system.
  const beside = git ? ["..", "../.."].map((up) => join(dirname(git), up, "bin", "bash.exe")) : [];
  return [chosenBash(), ...beside].find((path) => path && statOf(path));
}

/** The words that run a user's command line as an agent's shell would: under bash where there is one, else sh or cmd. */
export function shellInvocation(commandLine: string): string[] {
  if (process.platform !== "win32") return [Bun.which("bash") ?? "/bin/sh", "-c", commandLine];
  const bash = gitBash();
  return bash ? [bash, "-c", commandLine] : [process.env.ComSpec ?? "cmd.exe", "/d", "/s", "/c", `"${commandLine}"`];
}
