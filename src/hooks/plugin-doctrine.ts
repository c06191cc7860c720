// A client does not load a plugin's rule files, and a project install has none, so there the doctrine arrives as context.
import type { HookEvent } from "../clients/event.ts";
import type { Handlers } from "../project/rule.ts";
import { advise, type Verdict } from "../project/verdict.ts";

async function giveDoctrine({ client, cwd, plugin }: HookEvent): Promise<Verdict | undefined> {
  const doctrine = await (await client.session()).missingDoctrine?.(cwd, plugin !== undefined);
  return doctrine ? advise(doctrine) : undefined;
}

// A resumed session and a fork carry on a conversation that has it.
export default {
  SessionStart: (event) => (event.source === "resume" || event.source === "fork" ? undefined : giveDoctrine(event)),
  SubagentStart: (event) => (event.agentType === "fork" ? undefined : giveDoctrine(event)),
} satisfies Handlers;
