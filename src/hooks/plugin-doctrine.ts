// A client does not load a plugin's rule files, so under the plugin the doctrine arrives as context.
import type { Handlers } from "../project/rule.ts";
import { advise } from "../project/verdict.ts";

export default {
  async SessionStart({ client, source, cwd }) {
    // These two carry on a conversation that has it.
    if (source === "resume" || source === "fork") return undefined;
    const doctrine = await (await client.session()).pluginDoctrine?.(cwd);
    return doctrine ? advise(doctrine) : undefined;
  },
} satisfies Handlers;
