import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";

/** Per shell: its program, and a script that loads ./completions and prints what it offers for a line. */
const SHELLS = {
  bash: [
    "bash",
    "-c",
    (line) =>
      `. ./completions; COMP_WORDS=(${line
        .split(" ")
        .map((word) => `"${word}"`)
        .join(" ")}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _fable; printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  zsh: [
    "zsh",
    "-fc",
    (line) =>
      `compdef() { :; }; _describe() { print -l -- \${(M)\${offers%%:*}:#$words[CURRENT]*}; }; . ./completions; words=(${line}); CURRENT=$#words; _fable`,
  ],
  fish: ["fish", "-c", (line) => `source ./completions; complete -C '${line}'`],
  powershell: [
    "pwsh",
    "-c",
    (line) =>
      `Get-Content -Raw completions | Invoke-Expression; (TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`,
  ],
};

for (const [shell, [program, flag, script]] of Object.entries(SHELLS)) {
  test.skipIf(!Bun.which(program))(`${shell} completes commands, subcommands, flags and choices`, () => {
    const sandbox = new Sandbox({ git: false });
    sandbox.write("completions", sandbox.fable(["completions", shell]).stdout);
    const offers = (line) => sandbox.run([Bun.which(program), flag, script(line)]).stdout.match(/^\S+/gm);
    expect(offers("fable und")).toEqual(["undo"]);
    expect(offers("fable checkpoint lo")).toEqual(["load"]);
    expect(offers("fable undo abc --dr")).toEqual(["--dry-run"]);
    expect(offers("fable install --scope pr")).toEqual(["project"]);
  });
}
