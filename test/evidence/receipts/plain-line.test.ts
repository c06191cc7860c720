import { expect, test } from "bun:test";
import { readPayload } from "../../../src/claude/payload.ts";
import { commandEndings, commandLines } from "../../../src/evidence/receipts/commands.ts";
import { recordPlainLine } from "../../../src/evidence/receipts/plain-line.ts";
import handlers from "../../../src/evidence/receipts/record.ts";
import { loadConfig } from "../../../src/project/config.ts";
import { projectJournal, sessionJournal } from "../../../src/project/journal.ts";
import { findProject } from "../../../src/project/project.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";

const files = { ".fable/config.jsonc": '{"checks": {"header": "tail -1 NOTICE"}}', "src/app.ts": "" };
const sandbox = new Sandbox({ files, shared: true });

/** What one way of recording leaves in the journals, or false if it declined. */
function recordedBy(record, command, response = {}) {
  return sandbox.within(async () => {
    const fields = { tool_input: { command }, tool_response: { stdout: "", ...response } };
    const event = readPayload(JSON.stringify(new Session(sandbox).payload("PostToolUse.Bash", fields)));
    const project = findProject(sandbox.project);
    const context = { project, config: await loadConfig(project), journal: sessionJournal(event.sessionId) };
    if ((await record(event, context)) === false) return false;
    const entries = [context.journal.last(commandLines), projectJournal(project.root).last(commandEndings)];
    return entries.map(({ at: _, ...entry }) => entry);
  });
}

test("a plain line leaves the same records as the parser would", async () => {
  const programs = [
    ..."cd ls tree cat echo printf grep rg head wc cut sort uniq tr nl pwd which diff jq".split(" "),
    ..."stat file du df ps date test true sleep mkdir find sed".split(" "),
  ];
  const git = "status diff log show rev-parse ls-files grep blame add commit branch tag remote fetch push".split(" ");
  const endings = [
    "src",
    "-n 1,5p src/app.ts",
    "-n 1p -i a",
    ". -delete",
    "--fix",
    "test",
    "'a b' | wc -l",
    "a || ls; pwd",
  ];
  const lines = [...programs, ...git.map((name) => `git ${name}`)].flatMap((start) =>
    endings.map((end) => `${start} ${end}`),
  );
  let compared = 0;
  for (const line of lines) {
    for (const response of [{}, { returnCodeInterpretation: "No matches found" }]) {
      const quick = await recordedBy(recordPlainLine, line, response);
      if (!quick) continue;
      expect([line, quick]).toEqual([line, await recordedBy(handlers.PostToolUse, line, response)]);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(500);
});

test.each([
  "npm test",
  "ls && node tool.js",
  "tail -1 NOTICE",
  "sed -i s/a/b/ src/app.ts",
  "sort -uo a a",
  "git checkout .",
  "./ls",
])("%s is left to the parser", async (line) => expect(await recordedBy(recordPlainLine, line)).toBe(false));

test("so is a line during which the client saw a file change", async () => {
  const bashEditDiff = { changedFiles: [sandbox.path("src/app.ts")] };
  expect(await recordedBy(recordPlainLine, "git commit -m tidy", { bashEditDiff })).toBe(false);
});
