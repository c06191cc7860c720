import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const ADDS = 'test("adds", () => {\n  expect(1 + 1).toBe(2);\n});\n';
const SUBTRACTS = ADDS.replace("adds", "subtracts");
const JEST = (ignored: string) => `module.exports = {\n  testPathIgnorePatterns: [\n    "a",\n${ignored}  ],\n};\n`;

function notice(before: Record<string, string>, after: Record<string, string>) {
  const session = new Session(new Sandbox({ files: before }));
  session.prompt();
  for (const [path, content] of Object.entries(after)) session.write(path, content);
  session.command("npm test");
  const reply = session.stop();
  expect(reply.decision).toBeUndefined();
  expect(session.stop().forUser).toBeUndefined();
  return reply.forUser;
}

test.each([
  ["a.test.ts", ADDS + SUBTRACTS, ADDS, "removed 1 test (a.test.ts); removed 1 assertion (a.test.ts)"],
  ["a.test.ts", ADDS, ADDS.replace("expect", "// expect"), "removed 1 assertion (a.test.ts)"],
  ["a.test.ts", ADDS, ADDS.replace("test(", "test.skip("), "added 1 skip (a.test.ts)"],
  [
    "test_a.py",
    "def test_a():\n  assert 1\n",
    "@pytest.mark.xfail\ndef test_a():\n  assert 1\n",
    "added 1 skip (test_a.py)",
  ],
  ["src/lib.rs", "#[test]\nfn a() {}\n", "#[test]\n#[ignore]\nfn a() {}\n", "added 1 skip (src/lib.rs)"],
  ["pytest.ini", "[pytest]\n", "[pytest]\naddopts = --deselect a.py\n", "changed which tests run (pytest.ini)"],
  ["jest.config.js", JEST(""), JEST('    "b",\n'), "changed which tests run (jest.config.js)"],
  ["package.json", '{\n"test": "jest"\n}', '{\n"test": "jest a"\n}', "changed which tests run (package.json)"],
])("%s is weakened (%#)", (path, before, after, told) => {
  expect(notice({ [path]: before }, { [path]: after })).toBe(`fable [weakened-tests]: This turn ${told}.`);
});

test("moving, adding or correcting tests, and adding a script, weaken nothing", () => {
  const before = { "a.test.ts": ADDS + SUBTRACTS, "package.json": '{\n"test": "jest"\n}' };
  const after = {
    "a.test.ts": ADDS.replace("2", "3"),
    "b.test.ts": SUBTRACTS,
    "package.json": '{\n"test": "jest",\n"dev": "vite"\n}',
  };
  expect(notice(before, after)).toBeUndefined();
});
