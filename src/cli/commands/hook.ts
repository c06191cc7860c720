import { defineCommand } from "../kit/command.ts";

export default defineCommand({
  meta: {
    description: "Answer one Claude Code hook event",
    details:
      "Claude Code calls this. The JSON payload on stdin names the event. It prints one reply or nothing, and always exits 0.",
    examples: ["fable hook < payload.json"],
  },

  async run() {
    await (await import("../../hooks/entry.ts")).runHook();
    return 0;
  },
});
