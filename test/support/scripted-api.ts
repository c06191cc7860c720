// A scripted stand-in for the Messages API, on loopback.
export type Block = { text: string } | { tool: string; input: unknown };
/** One model reply: a block, several blocks (parallel tool calls), or an HTTP error. */
export type Reply =
  (Block & { inputTokens?: number }) | { blocks: Block[]; inputTokens?: number } | { status: number; message: string };
export type Turn = Reply | ((body) => Reply | Promise<Reply>);
export type Kind = "main" | "subagent" | "compact" | "side";
export type Recorded = { kind: Kind; agentId?: string; body };

export interface Script {
  /** Replies for the main conversation, in order. Once used up, the model says "Done." */
  turns?: Turn[];
  /** One script per subagent, handed out in the order the subagents first call the API. */
  subagents?: Turn[][];
  summary?: string;
}

function classify(body, agentId?: string): Kind {
  const lastUser = body.messages?.findLast((m) => m.role === "user");
  if (/create a detailed summary of/i.test(JSON.stringify(lastUser ?? ""))) return "compact";
  if (agentId) return "subagent";
  return body.tools?.length ? "main" : "side"; // titles and the like are sent without tools
}

function respond(reply: Reply, body): Response {
  if ("status" in reply) {
    const error = { type: "api_error", message: reply.message };
    return Response.json({ type: "error", error }, { status: reply.status });
  }
  const id = () => crypto.randomUUID().replaceAll("-", "").slice(0, 24);
  const content = ("blocks" in reply ? reply.blocks : [reply]).map((b) =>
    "tool" in b
      ? { type: "tool_use", id: `toolu_${id()}`, name: b.tool, input: b.input }
      : { type: "text", text: b.text },
  );
  const stop_reason = content.some((b) => b.type === "tool_use") ? "tool_use" : "end_turn";
  const usage = { input_tokens: reply.inputTokens ?? 100, output_tokens: 10 };
  const message = { id: `msg_${id()}`, type: "message", role: "assistant", model: body.model, usage };
  if (!body.stream) return Response.json({ ...message, content, stop_reason });

  const events = [{ type: "message_start", message: { ...message, content: [], stop_reason: null } }];
  content.forEach((b, index) => {
    const [content_block, delta] =
      b.type === "text"
        ? [
            { ...b, text: "" },
            { type: "text_delta", text: b.text },
          ]
        : [
            { ...b, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(b.input) },
          ];
    events.push(
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    );
  });
  events.push({ type: "message_delta", delta: { stop_reason }, usage }, { type: "message_stop" });
  const sse = events.map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`).join("");
  return new Response(sse, { headers: { "content-type": "text/event-stream" } });
}

export function startScriptedApi(o: Script) {
  const all: Recorded[] = [];
  const main = [...(o.turns ?? [])];
  const unassigned = (o.subagents ?? []).map((script) => [...script]);
  const assigned = new Map<string, Turn[]>();
  const next = (kind: Kind, agentId = ""): Turn => {
    if (kind === "main") return main.shift() ?? { text: "Done." };
    if (kind === "compact") return { text: `<summary>${o.summary ?? "Scripted summary."}</summary>` };
    if (kind === "side") return { text: "{}" };
    if (!assigned.has(agentId)) assigned.set(agentId, unassigned.shift() ?? []);
    return assigned.get(agentId).shift() ?? { text: "Subagent done." };
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(req) {
      const path = new URL(req.url).pathname;
      if (path === "/v1/messages/count_tokens") return Response.json({ input_tokens: 100 });
      if (path !== "/v1/messages") return new Response("not found", { status: 404 });
      const body = await req.json();
      const agentId = req.headers.get("x-claude-code-agent-id") ?? undefined;
      const kind = classify(body, agentId);
      all.push({ kind, agentId, body });
      const turn = next(kind, agentId);
      return respond(typeof turn === "function" ? await turn(body) : turn, body);
    },
  });
  return { all, url: `http://127.0.0.1:${server.port}`, stop: () => server.stop(true) };
}
