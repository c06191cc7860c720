import { join } from "node:path";
import { printTable, shuffled, timeOnce } from "./measure.ts";
import { SAFETY_NET, safetyNet } from "./peers.ts";
import { Scratch } from "./scratch.ts";
import type { RealCommand } from "./transcripts.ts";

export interface Copies {
  readonly fable: string;
  readonly empty: string;
}

const BEFORE = "Before a command";
const AFTER = "After a command";

/** A session in the state that the command's own turn was in: prompted, and perhaps with a file changed since. */
function startSession(scratch: Scratch, hook: readonly string[], { afterEdit }: RealCommand): string {
  const session = crypto.randomUUID();
  scratch.run(hook, scratch.payload(session, "UserPromptSubmit", { prompt: "Go on." }));
  if (afterEdit) {
    scratch.write("src/app.ts", `export const app = ${Math.random()};\n`);
    const edit = { tool_name: "Write", tool_input: { file_path: join(scratch.project, "src/app.ts") } };
    scratch.run(hook, scratch.payload(session, "PostToolUse", { ...edit, tool_response: {} }));
  }
  return session;
}

function payloadsOf(scratch: Scratch, session: string, real: RealCommand): { before: string; after: string } {
  const call = { tool_name: "Bash", tool_input: { command: real.command.replaceAll(real.project, scratch.project) } };
  const tool_response = { stdout: real.output, stderr: "", interrupted: false };
  return {
    before: scratch.payload(session, "PreToolUse", call),
    after: real.failed
      ? scratch.payload(session, "PostToolUseFailure", { ...call, error: real.output })
      : scratch.payload(session, "PostToolUse", { ...call, tool_response }),
  };
}

/** The headline: every program answers each command once, and no run is left out of the mean. */
export function realCommands(copies: readonly Copies[], commands: readonly RealCommand[]): void {
  using scratch = new Scratch([["src/app.ts", "export const app = 1;\n"]]);
  const peer = safetyNet();
  const times: Record<string, number[]> = { "Empty program": [], [BEFORE]: [], [AFTER]: [], [SAFETY_NET]: [] };
  const time = (name: string, argv: readonly string[], payload: string): void => {
    times[name]?.push(timeOnce(scratch, { argv, input: () => payload })[0]);
  };
  for (const [at, command] of commands.entries()) {
    const { fable = "", empty = "" } = copies[at % copies.length] ?? {};
    const hook = [fable, "hook"];
    const { before, after } = payloadsOf(scratch, startSession(scratch, hook, command), command);
    const turns = [
      () => time("Empty program", [empty], before),
      () => time(SAFETY_NET, peer, before),
      () => {
        time(BEFORE, hook, before);
        time(AFTER, hook, after);
      },
    ];
    for (const turn of shuffled(turns)) turn();
  }
  const mean = (name: string): number => (times[name] ?? []).reduce((sum, each) => sum + each) / commands.length;
  printTable(
    `${commands.length} real commands`,
    ["Work", "Mean", "To empty", "Median", "Faster than cc-safety-net"],
    Object.entries(times).map(([name, all]) => [
      name,
      `${mean(name).toFixed(1)} ms`,
      `${(mean(name) / mean("Empty program")).toFixed(2)}×`,
      `${all.toSorted((a, b) => a - b)[all.length >> 1]?.toFixed(1)} ms`,
      `${(mean(SAFETY_NET) / mean(name)).toFixed(1)}×`,
    ]),
  );
}
