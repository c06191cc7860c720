import { CLIENTS, findClient } from "../../clients/index.ts";
import { defineCommand } from "../kit/command.ts";

export default defineCommand({
  meta: {
    description: "Answer one hook event of a client",
    details:
      "The client calls this. The JSON payload on stdin names the event. It prints one reply or nothing, and always exits 0.",
    examples: ["fable hook < payload.json", "fable hook --client codex < payload.json"],
  },
  args: {
    client: {
      type: "enum",
      options: CLIENTS.map(({ id }) => id),
      description: "Whose payload it is (default: claude)",
    },
  },
  async run({ args }) {
    await (await import("../../hooks/entry.ts")).runHook(findClient(args.client));
    return 0;
  },
});
