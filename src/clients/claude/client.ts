import type { Client } from "../client.ts";
import { files } from "./locations.ts";
import { readPayload } from "./payload.ts";
import { REPLY_CAP, renderReply } from "./reply.ts";
import { matchersFor } from "./tools.ts";

export const claude: Client = {
  id: "claude",
  name: "Claude Code",
  files,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  replyCap: REPLY_CAP,
  read: (payload) => readPayload(payload, claude),
  reply: (event, reply) => renderReply(event.name, reply),
  matchers: matchersFor,
  session: async () => (await import("./session.ts")).session,
  setup: async () => (await import("./setup.ts")).setup,
};
