import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { setup } from "../../src/clients/claude/setup.ts";
import { marketplaceFiles } from "../../src/install/plugin.ts";
import { sessionsSince } from "../../src/project/state/sessions.ts";
import { firedVerdicts, hookCalls } from "../../src/project/state/streams.ts";
import { CHECK, headless, PASS, project, write } from "../headless/support.ts";
import { bash, CLAUDE, clientEnvironment, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { SETTINGS, succeed } from "./tree.ts";

const occurrences = (request, text) => JSON.stringify(request).split(text).length - 1;
const doctrines = (request) => occurrences(request, "Never end on a promise");

function claude(sandbox, ...args) {
  const run = sandbox.run([CLAUDE, ...args], { env: clientEnvironment(sandbox, "http://127.0.0.1:9") });
  if (run.exitCode !== 0) throw new Error(`claude ${args.join(" ")}: ${run.stdout}${run.stderr}`);
  return run.stdout;
}

function addPlugin(sandbox) {
  const marketplace = join(sandbox.root, "marketplace");
  for (const [path, content] of marketplaceFiles()) sandbox.write(join(marketplace, path), content);
  claude(sandbox, "plugin", "marketplace", "add", marketplace);
  claude(sandbox, "plugin", "install", "fable@fable");
  return marketplace;
}

function setUp(...ways) {
  const sandbox = new Sandbox();
  for (const way of ways) {
    if (way === "plugin") addPlugin(sandbox);
    else succeed(sandbox, `install --scope ${way}`);
  }
  return sandbox;
}

const journalled = (sandbox, stream) =>
  sandbox.within(() => sessionsSince(0).flatMap(({ journal }) => journal.since(stream, 0)));

const agent = (subagent_type?: string) => ({
  tool: "Agent",
  input: { subagent_type, description: "Look", prompt: "Look.", run_in_background: false },
});

// A style does not reach subagents.
test.each([
  [["user"], 1, 1],
  [["project"], 1, 1],
  [["local"], 1, 1],
  [["user --style"], 1, 0],
  [["project --style"], 1, 0],
  [["user", "project"], 1, 1],
  [["user --style", "project"], 1, 0],
  [["project --hooks-only"], 0, 0],
])(
  "after an install at %j the hooks fire, an agent gets the prompts %i times, and its subagent the doctrine %i times",
  async (ways, times, inSubagent) => {
    const sandbox = setUp(...ways);
    const { requests, all, stderr } = await runClient(sandbox, { turns: [agent()] });
    const subagent = all.find(({ kind }) => kind === "subagent").body;
    expect([stderr, doctrines(requests[0]), doctrines(subagent)]).toEqual(["", times, inSubagent]);
    for (const name of ["fable-critic", "fable-postmortem", "fable-bug-hunt"])
      expect(occurrences(requests[0], `- ${name}`), name).toBe(times);
    const { lastFired, findings } = succeed(sandbox, "doctor --json", { env: clientEnvironment(sandbox, "") }).json();
    expect(findings.filter(({ status }) => status !== "ok")).toEqual([]);
    for (const event of ["SessionStart", "UserPromptSubmit", "PreToolUse"]) expect(lastFired[event]).toBeString();
    expect(succeed(sandbox, "log").stdout).not.toContain("doctrine");
  },
);

test("after an uninstall nothing of fable reaches the model", async () => {
  const sandbox = setUp("project --style");
  succeed(sandbox, "uninstall --scope project");
  const { requests } = await runClient(sandbox, {});
  expect([
    doctrines(requests[0]),
    occurrences(requests[0], "fable-critic"),
    await journalled(sandbox, hookCalls),
  ]).toEqual([0, 0, []]);
});

test("doctor notices a session in which no hook fired", async () => {
  const sandbox = setUp("user");
  await runClient(sandbox, { args: ["--settings", '{"disableAllHooks":true}'] });
  expect(succeed(sandbox, "doctor").stdout).toContain("fired none of fable's hooks");
});

const OLDEST = join(CHECKOUT, "node_modules", "claude-code-oldest", "claude");

test.skipIf(!existsSync(OLDEST))(
  "the oldest client that we name knows every event, and does a `fable run`",
  async () => {
    const sandbox = project();
    succeed(sandbox, "install");
    const env = { ...clientEnvironment(sandbox, ""), PATH: [dirname(OLDEST), sandbox.env.PATH].join(delimiter) };
    expect(sandbox.run([OLDEST, "--version"], { env }).stdout).toStartWith(setup.program.oldestVersion);
    for (const [path, content] of marketplaceFiles()) sandbox.write(`../market/${path}`, content);
    expect(sandbox.run([OLDEST, "plugin", "validate", "--strict", "../market/plugins/fable"], { env }).exitCode).toBe(
      0,
    );
    const script = { work: [write("answer.txt", "42\n")], judge: [PASS], env: { PATH: env.PATH } };
    const run = await headless(sandbox, ["run", "Write the answer", "--check", CHECK, "--json"], script);
    expect(run.json()).toMatchObject({ passed: true });
    expect((await journalled(sandbox, hookCalls)).map(({ event }) => event)).toContain("Stop");
  },
);

describe("the plugin", () => {
  test("is found dead by doctor when the settings switch it on but it was never fetched", async () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: '{"enabledPlugins":{"fable@fable":true}}' } });
    await runClient(sandbox, {});
    expect(succeed(sandbox, "doctor").stdout).toContain("fired none of fable's hooks");
  });

  test("validates, and brings its prompts under its name and the doctrine once, also after a compaction, a clear and a resume", async () => {
    const sandbox = new Sandbox();
    const marketplace = addPlugin(sandbox);
    for (const folder of [marketplace, join(marketplace, "plugins", "fable")]) {
      expect(claude(sandbox, "plugin", "validate", "--strict", folder)).toContain("passed");
    }
    expect(succeed(sandbox, "doctor").stdout).toContain("answers for the plugin");

    const { requests, all } = await runClient(sandbox, {
      prompt: ["One.", "/compact", "Two.", "/clear", "Three."],
      turns: [{ tool: "Skill", input: { skill: "fable:fable" } }, agent("fable:fable-critic")],
      args: ["--allowedTools", "Skill,Agent"],
    });
    expect(JSON.stringify(requests[0])).toContain("fable:fable-bug-hunt");
    expect(textSent(requests[1])).toContain("# Fable mode");
    expect(JSON.stringify(all.find(({ kind }) => kind === "subagent").body.system)).toContain("You set out to refute");
    const resumed = await runClient(sandbox, { args: ["--continue"] });
    expect([...requests, ...resumed.requests].map(doctrines)).toEqual(Array(6).fill(1));
  });

  test("adds no second doctrine below a project with an install", async () => {
    const { requests } = await runClient(setUp("plugin", "project"), { cwd: "src" });
    expect(doctrines(requests[0])).toBe(1);
  });
});

describe("two registrations count and speak once", () => {
  /** Three identical failures sound the loop alarm, and the unchecked edit sends the same "done" back twice. */
  async function work(sandbox) {
    const edit = { tool: "Write", input: { file_path: sandbox.path("src/new.ts"), content: "export {};\n" } };
    const turns = [edit, ...Array(3).fill(bash("ls nowhere")), ...Array(3).fill({ text: "Done, all tests pass." })];
    const { requests } = await runClient(sandbox, { turns });
    const verdicts = (await journalled(sandbox, firedVerdicts)).filter(({ rule }) => rule !== "plugin-doctrine");
    return {
      said: verdicts.map(({ event, rule, kind }) => `${event} ${rule} ${kind}`),
      heard: requests.map((request) => verdicts.map(({ rule }) => occurrences(request, `fable [${rule}]`))),
      calls: (await journalled(sandbox, hookCalls)).length,
      doctrines: doctrines(requests[0]),
    };
  }

  let alone: Awaited<ReturnType<typeof work>>;

  test.each([
    ["user --style", "project --style"],
    ["plugin", "user"],
    ["plugin", "project"],
    ["plugin", "user --style"],
  ])("%s and %s", async (first, second) => {
    alone ??= await work(setUp("user"));
    const both = await work(setUp(first, second));
    expect(alone.said).toEqual(
      expect.arrayContaining([expect.stringMatching(/^PostToolUseFailure/), expect.stringMatching(/^Stop .* block/)]),
    );
    expect(both).toEqual({ ...alone, calls: alone.calls * 2, doctrines: 1 });
  });
});
