import { defineCommand } from "../kit/command.ts";
import { printStatusLine } from "../statusline.ts";

export default defineCommand({
  meta: {
    description: "Print one line for Claude Code's status bar",
    details:
      "It reads the client's status payload on stdin, and shows the session's checks as passing, failing or stale, its unchecked files, the open cards and what is switched off. It starts no git, so it knows only the edits that hooks saw; `fable status` sees all.",
    examples: ["fable statusline < status.json"],
  },
  async run() {
    await printStatusLine();
    return 0;
  },
});
