// Runs fable's headless commands on the real client, against a scripted API that knows who is asking.
import { readdirSync } from "node:fs";
import { clientEnvironment, textSent } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { startScriptedApi } from "../support/scripted-api.ts";

export { bash, textSent } from "../support/client.ts";
export { IS_WINDOWS, until } from "../watchdog/support.ts";

export const CHECK = "sh check.sh";
export const write = (file_path: string, content: string) => ({ tool: "Write", input: { file_path, content } });
export const verdict = (input: object) => ({ tool: "StructuredOutput", input: { findings: [], ...input } });
export const PASS = verdict({ verdict: "pass" });
/** Satisfies the done gate, which would otherwise send the session back and use up turns. */
export const REPORT = { text: "UNVERIFIED: I ran nothing." };
/** Costs about four dollars. */
export const dear = (turn) => ({ ...turn, inputTokens: 1_000_000 });

/** Its check passes once there is an `answer.txt`. */
export function project(files = {}, options = {}) {
  const check = "test -f answer.txt || { echo 'FAIL: no answer'; exit 1; }\n";
  return new Sandbox({ files: { "check.sh": check, "src/app.ts": "export const app = 1;\n", ...files }, ...options });
}

const isJudge = (body) => body.tools.some(({ name }) => name === "StructuredOutput");

interface Script {
  /** Replies to working sessions: in order, or by a function of the request. */
  work?;
  judge?;
  subagents?;
  env?: object;
  cwd?: string;
  input?: string;
}

export function start(
  sandbox: Sandbox,
  args: string[],
  { work = [], judge = [], subagents, env, ...rest }: Script = {},
) {
  const answer = (body) => {
    const script = isJudge(body) ? judge : work;
    const turn = typeof script === "function" ? script : (script.shift() ?? REPORT);
    return typeof turn === "function" ? turn(body) : turn;
  };
  const api = startScriptedApi({ turns: Array(500).fill(answer), subagents });
  const environment = { ...clientEnvironment(sandbox, api.url), CLAUDE_CODE_MAX_RETRIES: "0", ...env };
  const { child, done } = sandbox.start([FABLE, ...args], { env: environment, ...rest });
  const finished = done.then((run) => {
    api.stop();
    const bodies = api.all.filter(({ kind }) => kind === "main").map(({ body }) => body);
    return { ...run, all: api.all, worked: bodies.filter((body) => !isJudge(body)), judged: bodies.filter(isJudge) };
  });
  return { child, done: finished };
}

export const headless = (sandbox: Sandbox, args: string[], script?: Script) => start(sandbox, args, script).done;

export const turnsSoFar = (body) => body.messages.filter(({ role }) => role === "assistant").length;

/** The folder that a session works in, which the client names to the model. */
export const folderOf = (body) =>
  /working directory: (.+)/i.exec(textSent({ messages: [body.system, body.messages] }))[1];

export const leftInTemp = (sandbox: Sandbox) => readdirSync(sandbox.tmp).filter((name) => name.startsWith("fable-"));

/** The object that `--output-format json` prints. */
export const RESULT = { subtype: "success", is_error: false, terminal_reason: "completed", result: "Done." };

/**
 * Runs fable on a `claude` that is a shell script, like a user's wrapper. It starts much faster than the client,
 * so it also serves tests of what fable does between sessions. A working session runs `work`, then prints `prints`.
 * What a judge is sent goes to `~/judged`.
 */
export function withWrapper(
  sandbox: Sandbox,
  args: string[],
  { work = "", prints = JSON.stringify(RESULT), judge = {}, input = "" } = {},
) {
  const judged = JSON.stringify({ ...RESULT, structured_output: { verdict: "pass", findings: [], ...judge } });
  const script = `#!/bin/sh
case "$*" in *--json-schema*) cat > ~/judged; echo '${judged}'; exit; esac
${work}
printf %s '${prints}'
`;
  sandbox.write(`${sandbox.home}/bin/claude`, script, 0o755);
  return sandbox.fable(args, { input, env: { PATH: `${sandbox.home}/bin:${sandbox.env.PATH}` } });
}
