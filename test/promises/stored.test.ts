import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { VERSION } from "../../src/system/self.ts";
import { Sandbox } from "../support/sandbox.ts";
import { readReply, Session } from "../support/session.ts";
import { acceptedBy, expectKept, PINNING } from "./pinned.ts";
import { filesIn, KEPT_PROMPT, recordRelease, restoreRelease, STORED } from "./stored.ts";
import { DRAFT, OWN_SETTINGS, REQUEST, SESSION_ID } from "./worked-project.ts";

if (PINNING && !existsSync(join(STORED, VERSION))) await recordRelease(VERSION);

const streamFiles = (folder) => filesIn(folder, "**/*.jsonl").map((file) => join(folder, file));
const readStreams = (files = []) =>
  new Sandbox({ git: false }).run([process.execPath, join(import.meta.dir, "read-streams.ts"), ...files]).json();

test("the fields of every journal stream", () => {
  const facts = Object.entries(readStreams().schemas).flatMap(([name, schema]) => acceptedBy(schema, name));
  expectKept("streams", facts);
});

test.if(PINNING)("the stored releases have a sample of every stream", () => {
  const sampled = streamFiles(STORED).map((path) => basename(path, ".jsonl"));
  expect(Object.keys(readStreams().schemas).filter((name) => !sampled.includes(name))).toEqual([]);
});

describe.skipIf(process.platform === "win32").each(readdirSync(STORED))("what %s stored", (version) => {
  const json = (sandbox, ...args) => sandbox.fable([...args, "--json"]).json();

  test("every line of every journal is read", () => {
    const files = streamFiles(join(STORED, version));
    const lines = files.map((path) => [path, readFileSync(path, "utf8").trimEnd().split("\n").length]);
    expect(readStreams(files).entries).toEqual(Object.fromEntries(lines));
  });

  test("receipts are fresh until the code changes", () => {
    const sandbox = restoreRelease(version);
    expect(json(sandbox, "status").checks[0]).toMatchObject({ name: "test", state: "fresh" });
    sandbox.write("src/app.ts", "export const app = 3;\n");
    expect(json(sandbox, "status").checks[0]).toMatchObject({ name: "test", state: "stale" });
  });

  test("the log and the user's requests come back", () => {
    const sandbox = restoreRelease(version);
    const { entries } = json(sandbox, "log");
    expect(entries).toContainEqual(expect.objectContaining({ subject: "rm -rf src" }));
    expect(entries).toContainEqual(expect.objectContaining({ rule: "done-gate" }));
    expect(new Session(sandbox, {}, SESSION_ID).start("compact").forModel).toContain(REQUEST);
  });

  test("undo brings back a file that was never committed", () => {
    const sandbox = restoreRelease(version);
    rmSync(sandbox.path("src"), { recursive: true });
    expect(sandbox.fable(["undo", "--yes", "--", "src"]).exitCode).toBe(0);
    expect([sandbox.read("src/draft.ts"), sandbox.read("src/app.ts")]).toEqual([DRAFT, "export const app = 2;\n"]);
  });

  test("cards, checkpoints, journals and heartbeats", () => {
    const sandbox = restoreRelease(version);
    expect(json(sandbox, "card", "list").cards).toMatchObject([
      { state: "done", acceptance: "sh check.sh", evidence: expect.stringContaining("check.sh") },
      { state: "deferred", text: "Split the vendor chunk" },
    ]);
    const commit = sandbox.git("rev-parse", "HEAD");
    expect(json(sandbox, "checkpoint", "list").checkpoints).toMatchObject([
      { goal: "Shrink the bundle", branch: "main", commit },
      { goal: "Measure the bundle", branch: "main", commit },
    ]);
    expect(json(sandbox, "checkpoint", "load", "2").markdown).toContain("Find the largest module");
    expect(json(sandbox, "recall", "bundle").total).toBe(4);
    expect(json(sandbox, "watchdog", "check", "--all").jobs).toMatchObject([{ step: "build", data: { files: 42 } }]);
  });

  test("the pass marker closes the round, and the collected numbers still meet the baseline", () => {
    const sandbox = restoreRelease(version);
    const closures = () => filesIn(sandbox.state, "**/closed-rounds.jsonl");
    rmSync(join(sandbox.state, closures()[0]));
    expect(new Session(sandbox, {}, SESSION_ID).stop("That is all.").decision).toBeUndefined();
    expect(closures()).toHaveLength(1);
    const report = { passed: true, metrics: [{ name: "size", baseline: 110, current: 110 }] };
    expect(json(sandbox, "regression", "check")).toMatchObject(report);
  });

  test("the installed entry still guards, and uninstall works from the record", () => {
    const sandbox = restoreRelease(version);
    const settings = join(sandbox.configDir, "settings.json");
    const [{ command, args }] = JSON.parse(sandbox.read(settings)).hooks.PreToolUse[0].hooks;
    const payload = new Session(sandbox).payload("PreToolUse.Bash", { tool_input: { command: "rm -rf src" } });
    expect(readReply(sandbox.run([command, ...args], { input: JSON.stringify(payload) }).stdout).decision).toBe("deny");
    expect(json(sandbox, "uninstall").changes).toContainEqual({
      action: "remove",
      path: join(sandbox.configDir, KEPT_PROMPT),
    });
    expect([sandbox.read(settings), filesIn(sandbox.configDir).sort()]).toEqual([
      OWN_SETTINGS,
      ["fable.jsonc", "settings.json"],
    ]);
  });
});
