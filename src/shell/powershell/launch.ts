import { texts, type Word } from "../command.ts";

const TAKES_VALUE =
  /^(?:ex\w*|ep|w|wi\w*|wo\w*|wd|v|ve\w*|inp\w*|if|o|ou\w*|of|config\w*|settings\w*|custompipename|psconsolefile)$/;

/** The script in the arguments of `pwsh` or `powershell`. Undefined when it comes from a file or standard input. */
export function powerShellScript(args: readonly Word[]): string | undefined {
  const words = texts(args);
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const option = /^(?:--?|\/{1,2})(\w+|\?)$/.exec(word)?.[1]?.toLowerCase();
    if (option === undefined) return /^-$|\.ps1$/i.test(word) ? undefined : words.slice(at).join(" ");
    if ("command".startsWith(option)) return words[at + 1] === "-" ? undefined : words.slice(at + 1).join(" ");
    if (option === "cwa" || option === "commandwithargs") return words[at + 1];
    if (option === "ec" || "encodedcommand".startsWith(option)) {
      return Buffer.from(words[at + 1] ?? "", "base64").toString("utf16le");
    }
    if ("file".startsWith(option) || "help".startsWith(option) || option === "?") return undefined;
    if (TAKES_VALUE.test(option)) at++;
  }
  return undefined;
}
