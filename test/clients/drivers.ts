// Runs the project's own copies of Codex, Copilot CLI and Gemini CLI, headless, against a scripted API on loopback.
import { delimiter, dirname, join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** What the model does next. A write makes a new file. */
export type Step = { shell: string; fillsContext?: boolean } | { write: string; content: string } | { text: string };

const BIN = join(CHECKOUT, "node_modules", ".bin");
/** npm's launchers need it. */
export const NODE = Bun.which("node");

const newId = () => `id_${crypto.randomUUID().slice(0, 8)}`;

function eventStream(events: object[], end = "") {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") + end;
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

const codex = {
  isMain: (body) => !/"request_kind":"compaction"/.test(body.client_metadata?.["x-codex-turn-metadata"]),

  respond(step) {
    const patch = () => `*** Begin Patch\n*** Add File: ${step.write}\n+${step.content.trimEnd()}\n*** End Patch\n`;
    // Current models reach their tools from JavaScript.
    const script = () =>
      step.shell ? `exec_command(${JSON.stringify({ cmd: step.shell })})` : `apply_patch(${JSON.stringify(patch())})`;
    const item = step.text
      ? { type: "message", id: newId(), role: "assistant", content: [{ type: "output_text", text: step.text }] }
      : { type: "custom_tool_call", call_id: newId(), name: "exec", input: `text(await tools.${script()});` };
    const tokens = step.fillsContext ? 900_000 : 1;
    const response = { id: newId(), usage: { input_tokens: tokens, output_tokens: 0, total_tokens: tokens } };
    return eventStream([
      { type: "response.created", response },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response },
    ]);
  },

  launch(sandbox: Sandbox, url: string, prompt: string) {
    const profile = `model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY", wire_api = "responses" }
`;
    sandbox.write("../.codex/scripted.config.toml", profile);
    return { args: ["exec", "--profile", "scripted", prompt], env: { SCRIPTED_KEY: "dummy" } };
  },
};

const copilot = {
  isMain: (body) => body.tools?.length > 0,

  respond(step, sandbox: Sandbox) {
    const [name, input] = step.shell
      ? ["bash", { command: step.shell, description: "A command" }]
      : ["create", { path: sandbox.path(step.write ?? "."), file_text: step.content }];
    const call = { index: 0, id: newId(), type: "function", function: { name, arguments: JSON.stringify(input) } };
    const delta = { role: "assistant", ...(step.text ? { content: step.text } : { tool_calls: [call] }) };
    const choices = [{ index: 0, delta, finish_reason: step.text ? "stop" : "tool_calls" }];
    return eventStream(
      [{ id: newId(), object: "chat.completion.chunk", created: 1, model: "any", choices }],
      "data: [DONE]\n\n",
    );
  },

  launch: (_: Sandbox, url: string, prompt: string) => ({
    args: [
      "--no-auto-update",
      "--disable-client-telemetry",
      "--allow-all-tools",
      "--allow-all-paths",
      "--prompt",
      prompt,
    ],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "claude-sonnet-4.5",
    },
  }),
};

const gemini = {
  isMain: (body) => body.tools?.[0]?.functionDeclarations?.length > 0,

  respond(step, sandbox: Sandbox) {
    const functionCall = step.shell
      ? { name: "run_shell_command", args: { command: step.shell } }
      : { name: "write_file", args: { file_path: sandbox.path(step.write ?? "."), content: step.content } };
    const content = { role: "model", parts: [step.text ? { text: step.text } : { functionCall }] };
    return eventStream([{ candidates: [{ index: 0, content, finishReason: "STOP" }] }]);
  },

  launch(sandbox: Sandbox, url: string, prompt: string) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    };
    sandbox.write("../.gemini/settings.json", JSON.stringify(settings));
    return {
      args: ["--approval-mode", "yolo", "--prompt", prompt],
      env: {
        GEMINI_API_KEY: "dummy",
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_MODEL: "gemini-2.5-pro",
      },
    };
  },
};

const DRIVERS = { codex, copilot, gemini };

/** Puts the clients on the sandbox's PATH. */
export function withClients(sandbox: Sandbox) {
  Object.assign(sandbox.env, {
    PATH: [sandbox.env.PATH, BIN, dirname(NODE)].join(delimiter),
    SHELL: "/bin/bash",
    // Copilot unpacks 235 MB into each new cache, and Gemini would start twice.
    XDG_CACHE_HOME: join(CHECKOUT, "node_modules", ".cache"),
    GEMINI_CLI_NO_RELAUNCH: "true",
  });
  return sandbox;
}

/** Records the user's trust in the project and its hooks, where each client keeps it. */
export async function trust(id: string, sandbox: Sandbox) {
  const { project } = sandbox;
  if (id === "copilot") return sandbox.write("../.copilot/config.json", JSON.stringify({ trustedFolders: [project] }));
  if (id === "gemini")
    return sandbox.write("../.gemini/trustedFolders.json", JSON.stringify({ [project]: "TRUST_FOLDER" }));
  const config = `[projects."${project}"]\ntrust_level = "trusted"\n`;
  sandbox.write("../.codex/config.toml", config);
  const server = Bun.spawn([join(BIN, "codex"), "app-server"], {
    cwd: project,
    env: sandbox.env,
    stdin: "pipe",
    stderr: "ignore",
  });
  server.stdin.write('{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}\n');
  server.stdin.write(
    `{"method":"initialized"}\n${JSON.stringify({ id: 2, method: "hooks/list", params: { cwds: [project] } })}\n`,
  );
  let printed = "";
  for await (const chunk of server.stdout) {
    printed += Buffer.from(chunk).toString();
    if (/"id":2.*\n/.test(printed)) server.stdin.end();
  }
  const { hooks } = JSON.parse(/^.*"id":2.*$/m.exec(printed)[0]).result.data[0];
  const hashes = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  sandbox.write("../.codex/config.toml", config + hashes.join(""));
}

/** `requests` has, as text, all that the model was sent before each step. */
export async function runScripted(id: string, sandbox: Sandbox, prompt: string, steps: Step[]) {
  const driver = DRIVERS[id];
  const requests: string[] = [];
  const api = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const body = request.method === "POST" ? await request.json() : undefined;
      if (!body) return new Response("", { status: 404 });
      if (!driver.isMain(body)) return driver.respond({ text: "A summary." }, sandbox);
      const step = steps[requests.push(JSON.stringify(body)) - 1];
      return driver.respond(step ?? { text: "Nothing more." }, sandbox);
    },
  });
  try {
    const { args, env } = driver.launch(sandbox, `http://127.0.0.1:${api.port}`, prompt);
    const client = Bun.spawn([join(BIN, id), ...args], {
      cwd: sandbox.project,
      env: { ...sandbox.env, ...env },
      stderr: "pipe",
      timeout: 110_000,
    });
    const [exitCode, stdout, stderr] = await Promise.all([client.exited, client.stdout.text(), client.stderr.text()]);
    return { exitCode, requests, printed: stdout + stderr };
  } finally {
    api.stop(true);
  }
}
