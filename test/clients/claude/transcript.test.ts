import { expect, test } from "bun:test";
import { join } from "node:path";
import { readRequests } from "../../../src/clients/claude/transcript.ts";
import { Sandbox } from "../../support/sandbox.ts";

const user = (content, fields = {}) => ({ type: "user", message: { role: "user", content }, ...fields });
const jsonLines = (rows, end = "\n") => rows.map((row) => JSON.stringify(row)).join(end);

function requestsIn(source: string, latest = 5) {
  const sandbox = new Sandbox({ git: false, files: { "t.jsonl": source } });
  return readRequests(sandbox.path("t.jsonl"), latest, String);
}

test("a recorded transcript gives only what the user typed", () => {
  const recorded = join(import.meta.dir, "..", "..", "support", "fixtures", "payloads", "transcript.jsonl");
  expect(readRequests(recorded, 5, String)).toEqual(["Fix the failing test", "Now summarise"]);
});

test("gives the first request and the latest ones, each once", () => {
  const rows = ["a", "b", "c", "d", "e"].map((text) => user(text));
  expect(requestsIn(jsonLines(rows), 2)).toEqual(["a", "d", "e"]);
  expect(requestsIn(jsonLines(rows.slice(0, 2)), 2)).toEqual(["a", "b"]);
});

test.each([
  ["a notification", user("<task-notification>\n<task-id>1</task-id>")],
  ["a subagent's brief", user("Find the parser", { isSidechain: true })],
  ["a summary", user("Summary: …", { isCompactSummary: true })],
  ["hook feedback", user("Run the tests", { isMeta: true })],
  ["another origin", user("ping", { origin: { kind: "peer" } })],
  ["an interrupt", user([{ type: "text", text: "[Request interrupted by user]" }])],
  ["the client's command", user("<command-name>/model</command-name><command-args>opus</command-args>")],
  ["a tool result", user([{ type: "tool_result", content: "ok" }])],
  ["a row of another shape", { type: "user", message: 7 }],
])("%s is no request", (_name, row) => {
  expect(requestsIn(jsonLines([row, user("real")]))).toEqual(["real"]);
});

test("reads skills, text beside images, prompts typed mid-turn, and words that look like markers", () => {
  const rows = [
    user("<command-message>go</command-message>\n<command-name>/go</command-name>\n<command-args>a\nb</command-args>"),
    user([{ type: "text", text: "<system-reminder>x" }, { type: "image" }, { type: "text", text: "see this" }]),
    { type: "attachment", attachment: { type: "queued_command", prompt: "also that" } },
    user('explain "tool_result" and "tool_use_id"'),
  ];
  expect(requestsIn(jsonLines(rows))).toEqual([
    "/go a\nb",
    "see this",
    "also that",
    'explain "tool_result" and "tool_use_id"',
  ]);
});

test("survives a BOM, CRLF, torn rows and a missing file", () => {
  expect(requestsIn(`\uFEFF${jsonLines([user("a"), user("b")], "\r\n")}\r\n{"type":"user","mess`)).toEqual(["a", "b"]);
  expect(readRequests("/no/such/transcript.jsonl", 5, String)).toEqual([]);
});

test("rows longer than the buffer, and rows across its edge, are read whole", () => {
  const long = "ü🙂".repeat(500_000);
  const filler = Array.from({ length: 30 }, () => user([{ type: "tool_result", content: "x".repeat(70_001) }]));
  const rows = [
    ...filler,
    user(long),
    user([{ type: "tool_result", content: long }]),
    user("b"),
    ...filler,
    user(long),
  ];
  expect(requestsIn(jsonLines(rows)).map((request) => (request === long ? "long" : request))).toEqual([
    "long",
    "b",
    "long",
  ]);
});
