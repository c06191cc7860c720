import type { OtherAction } from "../clients/action.ts";
import type { Step } from "../programs/effect.ts";
import { isThrowaway, sqlLosses } from "../programs/external/sql.ts";
import { effectsOf } from "../programs/index.ts";
import { type Command, UNKNOWN } from "../shell/command.ts";
import { readCommands } from "../shell/read.ts";
import { homeDirectory } from "../system/paths.ts";
import { shellQuote } from "../system/shell.ts";
import { type Examination, examineSteps, type GuardContext } from "./examine.ts";
import { instructionsIn } from "./quick.ts";

const RUNS_ELSEWHERE = /ssh|remote|sandbox|container|docker|pod|kube|k8s|host|e2b|daytona|codespace/i;

function textArgument({ arguments: given }: OtherAction, name: RegExp): string | undefined {
  return Object.entries(given).flatMap(([key, value]) => (name.test(key) && typeof value === "string" ? value : []))[0];
}

async function commandSteps(text: string, call: OtherAction, { project }: GuardContext): Promise<Step[]> {
  const isElsewhere = RUNS_ELSEWHERE.test([call.server, call.tool, ...Object.keys(call.arguments)].join(" "));
  const folder = textArgument(call, /^(cwd|dir(ectory)?|work(ing)?_?dir(ectory)?)$/i);
  const line = folder ? `cd ${shellQuote(folder)} && {\n${text}\n}` : text;
  const surroundings = { cwd: project.cwd, home: homeDirectory(), env: process.env };
  const { commands } = await readCommands(
    isElsewhere ? `ssh ${UNKNOWN} ${shellQuote(line)}` : line,
    "bash",
    surroundings,
  );
  return Promise.all(commands.map(async (command) => ({ command, effects: await effectsOf(command) })));
}

function sqlStep(sql: string, call: OtherAction): Step {
  const database = textArgument(call, /^(db|database)(_?name)?$/i) ?? "";
  const command: Command = {
    dialect: "bash",
    program: call.tool,
    invoked: call.tool,
    args: [{ text: sql }],
    cwd: undefined,
    redirects: [],
    wrappers: [],
    place: "remote",
    decidesStatus: true,
    background: false,
  };
  const instead = "Work on a scratch database, or leave this to the user.";
  const losses = sqlLosses(sql, database === "test" || isThrowaway(database));
  return { command, effects: losses.map(({ what }) => ({ kind: "harm", area: "database", what, instead })) };
}

/** Judges the SQL and the commands that a call hands to an MCP server, as if a shell ran them. */
export async function examineToolCall(call: OtherAction, context: GuardContext): Promise<Examination> {
  const steps: Step[] = [];
  for (const { kind, text } of instructionsIn(call)) {
    steps.push(...(kind === "command" ? await commandSteps(text, call, context) : [sqlStep(text, call)]));
  }
  return examineSteps(steps, context);
}
