import { COMPLETION_SCRIPTS } from "../completions/scripts.ts";
import { completionTable } from "../completions/table.ts";
import { defineCommand } from "../kit/command.ts";
import { print } from "../kit/output.ts";
import { rootCommand } from "../root.ts";

export default defineCommand({
  meta: {
    description: "Print a completion script for your shell",
    details: "Load it from your shell's start-up file.",
    examples: [
      "fable completions bash > ~/.local/share/bash-completion/completions/fable",
      "fable completions zsh > ~/.zfunc/_fable",
      "fable completions fish > ~/.config/fish/completions/fable.fish",
      "fable completions powershell | Out-String | Invoke-Expression",
    ],
  },
  args: {
    shell: {
      type: "positional",
      description: "bash, zsh, fish or powershell",
      options: Object.keys(COMPLETION_SCRIPTS),
    },
  },
  async run({ args }) {
    print(COMPLETION_SCRIPTS[args.shell]?.(await completionTable(rootCommand)) ?? "");
    return 0;
  },
});
