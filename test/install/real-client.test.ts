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

test.each(["user", "project", "local", "user --style", "project --style"])(
  "after an install at scope %s the hooks fire, and the model gets the doctrine once and the prompts",
  async (way) => {
    const sandbox = setUp(way);
    const { requests, stderr } = await runClient(sandbox, { turns: [bash("echo hello")] });
    expect([stderr, doctrines(requests[0])]).toEqual(["", 1]);
    for (const name of ["fable-critic", "fable-postmortem", "fable-bug-hunt"])
      expect(JSON.stringify(requests[0])).toContain(name);
    const { lastFired, findings } = succeed(sandbox, "doctor --json", { env: clientEnvironment(sandbox, "") }).json();
    expect(findings.filter(({ status }) => status !== "ok")).toEqual([]);
    for (const event of ["SessionStart", "UserPromptSubmit", "PreToolUse"]) expect(lastFired[event]).toBeString();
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

test.each([
  [["user", "project"], 1],
  [["user --style", "project"], 1],
  [["project"], 1],
  [["project --hooks-only"], 0],
])(
  "after %j an agent and its subagent get the doctrine %i times at most, and doctor is content",
  async (ways, times) => {
    const sandbox = setUp(...ways);
    const turns = [{ tool: "Agent", input: { description: "Look", prompt: "Look.", run_in_background: false } }];
    const { requests, all } = await runClient(sandbox, { turns });
    // A style does not reach subagents.
    const inSubagent = ways[0].includes("--style") ? 0 : times;
    expect([requests[0], all.find(({ kind }) => kind === "subagent").body].map(doctrines)).toEqual([times, inSubagent]);
    expect(occurrences(requests[0], "- fable-postmortem")).toBe(times);
    expect(succeed(sandbox, "doctor", { env: clientEnvironment(sandbox, "") }).stdout).toEndWith("is healthy.\n");
    expect(succeed(sandbox, "log").stdout).not.toContain("doctrine");
  },
);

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

  test("validates strictly, and doctor finds it", () => {
    const sandbox = new Sandbox();
    const marketplace = addPlugin(sandbox);
    for (const folder of [marketplace, join(marketplace, "plugins", "fable")]) {
      expect(claude(sandbox, "plugin", "validate", "--strict", folder)).toContain("passed");
    }
    expect(succeed(sandbox, "doctor").stdout).toContain("answers for the plugin");
  });

  test("brings the doctrine, and skills, agents and workflows under its name", async () => {
    const turns = [
      { tool: "Skill", input: { skill: "fable:fable" } },
      {
        tool: "Agent",
        input: {
          subagent_type: "fable:fable-critic",
          description: "Review",
          prompt: "Review.",
          run_in_background: false,
        },
      },
    ];
    const { requests, all } = await runClient(setUp("plugin"), { turns, args: ["--allowedTools", "Skill,Agent"] });
    expect(doctrines(requests[0])).toBe(1);
    expect(JSON.stringify(requests[0])).toContain("fable:fable-bug-hunt");
    expect(textSent(requests[1])).toContain("# Fable mode");
    expect(JSON.stringify(all.find(({ kind }) => kind === "subagent").body.system)).toContain("You set out to refute");
  });

  test("has the doctrine there once after a compaction, a clear and a resume", async () => {
    const sandbox = setUp("plugin");
    const { requests } = await runClient(sandbox, { prompt: ["One.", "/compact", "Two.", "/clear", "Three."] });
    const resumed = await runClient(sandbox, { args: ["--continue"] });
    expect([...requests, ...resumed.requests].map(doctrines)).toEqual([1, 1, 1, 1]);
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

  test.each([
    ["user --style", "project --style"],
    ["plugin", "user"],
    ["plugin", "project"],
    ["plugin", "user --style"],
  ])("%s and %s", async (first, second) => {
    const [alone, both] = await Promise.all([work(setUp(second)), work(setUp(first, second))]);
    expect(alone.said).toEqual(
      expect.arrayContaining([expect.stringMatching(/^PostToolUseFailure/), expect.stringMatching(/^Stop .* block/)]),
    );
    expect(both).toEqual({ ...alone, calls: alone.calls * 2, doctrines: 1 });
  });
});
