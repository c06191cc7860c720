// `bun run bench [calls|git|undo|restore]… [--binary PATH] [--reloaded]` prints the tables of docs/performance.md.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { growJournal, ONLY_REQUEST, writeTranscript } from "./bench/history.ts";
import { type Contender, dropFromPageCache, type Figures, measure, printTable } from "./bench/measure.ts";
import { emptyProgram, SAFETY_NET, safetyNet } from "./bench/peers.ts";
import { BUSY_PROJECT, Scratch } from "./bench/scratch.ts";
import { undoAtScale } from "./bench/undo.ts";
import { compile, LOCAL_BINARY } from "./compile.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { binary: { type: "string" }, reloaded: { type: "boolean" } },
});
const hook = [resolve(values.binary ?? LOCAL_BINARY), "hook"];
if (!values.binary) await compile(LOCAL_BINARY);
const empty: Contender = { argv: await emptyProgram(), input: () => "{}" };
if (values.reloaded) for (const program of [hook[0], empty.argv[0]]) dropFromPageCache(program ?? "");

const time = ({ milliseconds }: Figures): string => `${milliseconds.toFixed(1)} ms`;
const memory = ({ megabytes }: Figures): string => `${megabytes.toFixed(0)} MB`;
const ratio = (value: number, base: number): string => `${(value / base).toFixed(2)}×`;

function calls(): void {
  using scratch = new Scratch(BUSY_PROJECT);
  const kinds = Object.entries({
    ...scratch.ordinaryCalls(),
    ...scratch.commandCalls("script", 'cd src && node tool.js --out "$TMPDIR/x" | sed -n 1,20p'),
    ...scratch.commandCalls("loop", 'for file in $(ls src); do wc -l "src/$file"; done'),
  });
  for (const session of ["fresh", "long"])
    scratch.run(hook, scratch.payload(session, "UserPromptSubmit", { prompt: "Go on." }));
  growJournal(scratch, hook, "long", 10_000);
  writeTranscript(scratch, "long", 200);
  const contenders: Record<string, Contender> = {
    empty,
    [SAFETY_NET]: { argv: safetyNet(), input: () => kinds[0]?.[1]("peer") ?? "" },
  };
  for (const [name, payload] of kinds) {
    contenders[name] = { argv: hook, input: () => payload("fresh") };
    contenders[`long ${name}`] = { argv: hook, input: () => payload("long") };
  }
  const of = measure(scratch, 300, contenders);
  const row = (name: string, label = name): string[] => [
    label,
    time(of(name)),
    ratio(of(name).milliseconds, of("empty").milliseconds),
    ratio(of(SAFETY_NET).milliseconds, of(name).milliseconds),
    `${memory(of(name))} (${ratio(of(name).megabytes, of("empty").megabytes)})`,
    contenders[`long ${name}`] ? ratio(of(`long ${name}`).milliseconds, of(name).milliseconds) : "",
  ];
  const header = [
    "Work",
    "Median",
    "To empty",
    "Faster than cc-safety-net",
    "Peak memory (to empty)",
    "After 10,000 events",
  ];
  printTable("Ordinary calls", header, [
    row("empty", "Empty program"),
    row(SAFETY_NET),
    ...kinds.map(([name]) => row(name)),
  ]);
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
  const of = measure(scratch, 30, { empty, status: { argv: ["git", "status"], prepare: change }, ...work });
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
for (const [name, run] of Object.entries({ calls, git, undo: () => undoAtScale(hook[0] ?? ""), restore }))
  if (positionals.length === 0 || positionals.includes(name)) await run();
