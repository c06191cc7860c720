// `bun run bench [real|calls|git|undo|restore]… [--transcripts FOLDER]`. docs/performance.md has the method.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { posixLine } from "../src/clients/hook-line.ts";
import { growJournal, ONLY_REQUEST, writeTranscript } from "./bench/history.ts";
import { type Contender, type Figures, measure, printTable } from "./bench/measure.ts";
import { emptyProgram, installedCopy } from "./bench/peers.ts";
import { type Copies, realCommands } from "./bench/real.ts";
import { BUSY_PROJECT, Scratch } from "./bench/scratch.ts";
import { sampleCommands } from "./bench/transcripts.ts";
import { undoAtScale } from "./bench/undo.ts";
import { compile, LOCAL_BINARY } from "./compile.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    transcripts: { type: "string" },
    commands: { type: "string", default: "400" },
    binary: { type: "string" },
    reloaded: { type: "boolean", default: false },
  },
});
const wanted = positionals.length > 0 ? positionals : ["real", "calls", "git"];
if (wanted.includes("real") && !values.transcripts) {
  console.error("Name a folder of Claude Code transcripts, as in: bun run bench --transcripts ~/.claude/projects");
  process.exit(2);
}
if (!values.binary) await compile(LOCAL_BINARY);
const programs = { fable: resolve(values.binary ?? LOCAL_BINARY), empty: await emptyProgram() };
const copies = (number: number): Copies => ({
  fable: installedCopy(programs.fable, values.reloaded, number),
  empty: installedCopy(programs.empty, values.reloaded, number),
});
const first = copies(0);
const { fable } = first;
const hook = [fable, "hook"];
const empty: Contender = { argv: [first.empty], input: () => "{}" };

const time = ({ milliseconds }: Figures): string => `${milliseconds.toFixed(1)} ms`;
const memory = ({ megabytes }: Figures): string => `${megabytes.toFixed(0)} MB`;
const ratio = (value: number, base: number): string => `${(value / base).toFixed(2)}×`;

function real(): void {
  // Even two copies of one program differ by a few per cent, so the headline is spread over several.
  realCommands([first, ...[1, 2, 3, 4].map(copies)], sampleCommands(values.transcripts ?? "", Number(values.commands)));
}

function calls(): void {
  using scratch = new Scratch(BUSY_PROJECT);
  for (const session of ["fresh", "long"])
    scratch.run(hook, scratch.payload(session, "UserPromptSubmit", { prompt: "Go on." }));
  growJournal(scratch, hook, "long", 10_000);
  writeTranscript(scratch, "long", 200);
  const contenders: Record<string, Contender> = { "Empty program": empty };
  for (const [name, payload] of Object.entries(scratch.ordinaryCalls())) {
    contenders[name] = { argv: hook, input: () => payload("fresh") };
    contenders[`${name}, after 10,000 events`] = { argv: hook, input: () => payload("long") };
  }
  const look = (event: string, tool_name: string) => (): string =>
    scratch.payload("fresh", event, { tool_name, tool_input: { command: "git log --oneline -5 && ls -la src" } });
  const input = look("PreToolUse", "Bash");
  Object.assign(contenders, {
    Codex: { argv: [...hook, "--client", "codex"], input },
    "Copilot CLI": { argv: [...hook, "--client", "copilot"], input },
    "Gemini CLI": { argv: [...hook, "--client", "gemini"], input: look("BeforeTool", "run_shell_command") },
    "Through a project's shell line": { argv: ["sh", "-c", posixLine({ program: [fable] })], input },
    "`fable statusline`": { argv: [fable, "statusline"], input, says: "fable: " },
  });
  const of = measure(scratch, 100, contenders);
  printTable(
    "Single calls",
    ["Work", "Median", "To empty", "Peak memory"],
    Object.keys(contenders).map((name) => [
      name,
      time(of(name)),
      ratio(of(name).milliseconds, of("Empty program").milliseconds),
      memory(of(name)),
    ]),
  );
}

function git(): void {
  const files = Array.from(
    { length: 20_000 },
    (_, index) => [`lib/${index % 200}/${index}.ts`, `export const n = ${index};\n`] as const,
  );
  using scratch = new Scratch([...BUSY_PROJECT, ...files]);
  scratch.write(".git/info/exclude", "node_modules/\n.env\n");
  scratch.write(".env", "KEY=1\n");
  for (let index = 0; index < 50_000; index++) scratch.write(`node_modules/p${index % 1000}/${index}.js`, "");
  // git rereads files that are no older than its index, which would slow `git status` and flatter the ratios.
  Bun.sleepSync(1100);
  scratch.run(["git", "status"]);
  let session = "";
  const change = (): void => scratch.write("src/app.ts", `export const app = ${Math.random()};\n`);
  const prompt = (): string => scratch.payload(session, "UserPromptSubmit", { prompt: "Go on." });
  const newSession = (): void => {
    session = crypto.randomUUID();
    change();
  };
  const work: Record<string, Contender> = {
    "Guard denies `git reset --hard`": {
      argv: hook,
      prepare: newSession,
      input: () =>
        scratch.payload(session, "PreToolUse", { tool_name: "Bash", tool_input: { command: "git reset --hard" } }),
      says: "src/app.ts",
    },
    "Guard lets `rm` through, with a snapshot": {
      argv: hook,
      prepare: newSession,
      input: () =>
        scratch.payload(session, "PreToolUse", { tool_name: "Bash", tool_input: { command: "rm -r lib/7" } }),
    },
    "The receipt of `npm test`": {
      argv: hook,
      prepare: newSession,
      input: () =>
        scratch.commandCalls("check", "npm test", "# pass 3\n# fail 0\n")["PostToolUse, check"]?.(session) ?? "",
    },
    "A prompt": { argv: hook, prepare: newSession, input: prompt },
    "Stop, over unchecked code": {
      argv: hook,
      prepare: () => {
        newSession();
        scratch.run(hook, prompt());
        change();
        scratch.run(hook, scratch.ordinaryCalls()["PostToolUse, edit"]?.(session));
      },
      input: () => scratch.payload(session, "Stop", { stop_hook_active: false, last_assistant_message: "Done." }),
      says: "src/app.ts",
    },
  };
  const of = measure(scratch, 15, { empty, status: { argv: ["git", "status"], prepare: change }, ...work });
  const beyondEmpty = (name: string, kind: "milliseconds" | "cpuMilliseconds"): string =>
    ratio(of(name)[kind] - of("empty")[kind], of("status")[kind]);
  printTable(
    "On 20,000 files, beside 50,000 in node_modules",
    ["Work", "Median", "Beyond the empty program, in `git status`", "The same in processor time"],
    [
      ["`git status`", time(of("status")), "", `${of("status").cpuMilliseconds.toFixed(1)} ms`],
      ...Object.keys(work).map((name) => [
        name,
        time(of(name)),
        beyondEmpty(name, "milliseconds"),
        beyondEmpty(name, "cpuMilliseconds"),
      ]),
    ],
  );
}

function restore(): void {
  using scratch = new Scratch(BUSY_PROJECT);
  const sizes = [50, 100, 200];
  const contenders = sizes.map((size): [string, Contender] => {
    writeTranscript(scratch, `${size}`, size);
    const fields = { source: "compact", transcript_path: `${scratch.home}/${size}.jsonl` };
    return [
      `${size}`,
      {
        argv: hook,
        input: () => scratch.payload(crypto.randomUUID(), "SessionStart", fields),
        says: ONLY_REQUEST,
      },
    ];
  });
  const of = measure(scratch, 7, Object.fromEntries(contenders));
  printTable(
    "Compaction restore with no journal",
    ["Transcript", "Median", "Peak memory"],
    sizes.map((size) => [`${size} MB`, time(of(`${size}`)), memory(of(`${size}`))]),
  );
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform} ${process.arch}, Bun ${Bun.version}`);
for (const [name, run] of Object.entries({ real, calls, git, undo: () => undoAtScale(fable), restore }))
  if (wanted.includes(name)) await run();
