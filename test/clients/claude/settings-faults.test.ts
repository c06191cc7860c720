import { expect, test } from "bun:test";
import { settingsFaults } from "../../../src/clients/claude/settings-faults.ts";
import { decodeText } from "../../../src/system/encoding.ts";
import { SETTINGS } from "../../install/tree.ts";
import { runClient, textSent } from "../../support/client.ts";
import { Sandbox } from "../../support/sandbox.ts";

const hook = { type: "command", command: "echo" };
let files = 0;
const settings = (keys = {}, hooks = {}) =>
  JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ ...hook, command: `echo LOADED-${++files}` }] }], ...hooks },
    ...keys,
  });
const preToolUse = (...hooks) => settings({}, { PreToolUse: [{ hooks }] });

const CASES = [
  ["a BOM and an unknown key", `\uFEFF${settings({ unheardOf: 1 })}`, undefined],
  ["UTF-16 with a BOM", Buffer.from(`\uFEFF${settings()}`, "utf16le"), undefined],
  ["a malformed Stop hook", settings({}, { Stop: [{ hooks: [{ ...hook, timeout: "5" }] }] }), undefined],
  [
    "every kind of hook",
    preToolUse(
      { type: "prompt", prompt: "x" },
      { type: "agent", prompt: "x" },
      { type: "mcp_tool", server: "s", tool: "t" },
    ),
    undefined,
  ],
  ["a permission mode", settings({ permissions: { defaultMode: "manual" } }), undefined],
  ["a comment", `/* x */${settings()}`, "line 1, column 1: a comment"],
  ["a trailing comma", settings().replace(/\}$/, "\n,}"), "line 2, column 1: a trailing comma"],
  ["a missing brace", settings().slice(0, -1), "close brace expected"],
  ["UTF-16 without a BOM", Buffer.from(settings(), "utf16le"), "saved as UTF-16LE"],
  ["a null model", settings({ model: null }), '"model" has a value'],
  ["text for a list", settings({ permissions: { deny: "Bash" } }), '"permissions.deny" has a value'],
  ["a timeout in quotes", preToolUse({ ...hook, timeout: "5" }), '"hooks.PreToolUse.0.hooks.0.timeout" has a value'],
  ["a hook without a command", preToolUse({ type: "command" }), '"hooks.PreToolUse.0.hooks.0.command" is missing'],
  ["a hook outside a group", settings({}, { PreToolUse: [hook] }), '"hooks.PreToolUse.0.hooks" is missing'],
] as const;

test.each(CASES)("settings with %s", (_, content, problem) => {
  const faults = settingsFaults(decodeText(Buffer.from(content)));
  expect(faults.map((fault) => fault.problem)).toEqual(problem ? [expect.stringContaining(problem)] : []);
});

// The client loads or skips each file by itself, so one session tries a case in each.
const PATHS = Object.values(SETTINGS);

for (let first = 0; first < CASES.length; first += PATHS.length) {
  const cases = CASES.slice(first, first + PATHS.length);
  test(`the real client agrees on ${cases.map(([name]) => name).join("; ")}`, async () => {
    const sandbox = new Sandbox({ git: false });
    for (const [at, [, content]] of cases.entries()) sandbox.write(PATHS[at], content);
    const loaded = new Set(textSent((await runClient(sandbox, {})).requests[0]).match(/LOADED-\d+/g));
    const fine = cases.filter(([, , problem]) => !problem);
    expect(loaded).toEqual(
      new Set(fine.map(([, content]) => /LOADED-\d+/.exec(decodeText(Buffer.from(content)).text)[0])),
    );
  });
}
