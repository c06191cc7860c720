import type { Client } from "../client.ts";
import { Payload } from "../payload.ts";
import { files } from "./locations.ts";
import { readEvent } from "./payload.ts";
import { REPLY_CAP, renderReply } from "./reply.ts";
import { matchersFor } from "./tools.ts";

export const claude: Client = {
  id: "claude",
  name: "Claude Code",
  files,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  hasAgents: true,
  replyCap: REPLY_CAP,
  read: (source) => readEvent(new Payload(source, claude)),
  reply: (event, reply) => renderReply(event.name, reply),
  matchers: matchersFor,
  session: async () => (await import("./session.ts")).session,
  setup: async () => (await import("./setup.ts")).setup,
};
