// Runs the project's own copy of Claude Code, headless, against the scripted API.
import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { hookRegistrations } from "../../src/hooks/registrations.ts";
import { FABLE, type Sandbox } from "./sandbox.ts";
import { type Script, startScriptedApi } from "./scripted-api.ts";

export const CLAUDE = Bun.which("claude", { PATH: join(CHECKOUT, "node_modules", ".bin") });

/** The sandbox's environment, with the client on PATH and pointed at the scripted API. */
export function clientEnvironment(sandbox: Sandbox, apiUrl: string) {
  mkdirSync(sandbox.configDir, { recursive: true });
  return {
    ...sandbox.env,
    PATH: [dirname(CLAUDE), sandbox.env.PATH].join(delimiter),
    CLAUDE_CODE_TMPDIR: sandbox.tmp,
    XDG_RUNTIME_DIR: sandbox.tmp,
    ANTHROPIC_BASE_URL: apiUrl,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
}

/** Registers the hooks alone at user scope, without the prompts that `fable install` adds. */
export function registerHooks(sandbox: Sandbox) {
  const hooks = {};
  for (const { event, matcher } of hookRegistrations()) {
    hooks[event] ??= [];
    hooks[event].push({ matcher, hooks: [{ type: "command", command: FABLE, args: ["hook"] }] });
  }
  sandbox.write(join(sandbox.configDir, "settings.json"), JSON.stringify({ hooks }));
}

export const bash = (command: string, input = {}) => ({ tool: "Bash", input: { command, ...input } });

interface Options extends Script {
  /** A list is sent as successive user messages to one process. */
  prompt?: string | string[];
  /** By default edits are accepted and Bash is allowed. */
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  onSpawn?: (client: Bun.Subprocess) => void;
}

/** `requests` are the bodies of the main conversation; `all` also has subagent, compaction and side requests. */
export async function runClient(sandbox: Sandbox, options: Options) {
  const {
    prompt = "Please take care of this.",
    args = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  } = options;
  const api = startScriptedApi(options);
  const queue = [prompt].flat();
  const streaming = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  try {
    const client = Bun.spawn([CLAUDE, "-p", ...(Array.isArray(prompt) ? streaming : []), ...args], {
      cwd: sandbox.path(options.cwd ?? "."),
      env: { ...clientEnvironment(sandbox, api.url), ...options.env },
      stdin: "pipe",
      stdout: "pipe",
      stderr: "pipe",
      timeout: 55_000,
    });
    const sendNext = () => {
      const content = queue.shift();
      if (content === undefined) return void client.stdin.end();
      client.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
      client.stdin.flush();
    };
    if (!Array.isArray(prompt)) client.stdin.write(queue.shift());
    sendNext();
    options.onSpawn?.(client);

    const stderr = client.stderr.text();
    const decoder = new TextDecoder();
    let stdout = "";
    let answered = 0;
    for await (const chunk of client.stdout) {
      stdout += decoder.decode(chunk, { stream: true });
      for (; Array.isArray(prompt) && answered < stdout.split('"type":"result"').length - 1; answered++) sendNext();
    }
    const requests = api.all.filter(({ kind }) => kind === "main").map(({ body }) => body);
    return { requests, all: api.all, stdout, stderr: await stderr, exitCode: await client.exited };
  } finally {
    api.stop();
  }
}

/** Every piece of text in a request's messages, as the model reads it. */
export function textSent(request) {
  const strings = (value) =>
    typeof value === "string"
      ? [value]
      : value && typeof value === "object"
        ? Object.values(value).flatMap(strings)
        : [];
  return strings(request.messages).join("\n");
}
