import type { Client } from "../client.ts";
import { readPayload } from "./payload.ts";
import { REPLY_CAP, renderReply } from "./reply.ts";
import { matchersFor } from "./tools.ts";

export const claude: Client = {
  id: "claude",
  replyCap: REPLY_CAP,
  read: (payload) => readPayload(payload, claude),
  reply: (event, reply) => renderReply(event.name, reply),
  matchers: matchersFor,
  session: async () => (await import("./session.ts")).session,
};
