// A real client is costly to start, so each tells all its stories in one session.
import { describe, expect, test } from "bun:test";
import { delimiter, dirname } from "node:path";
import { succeed } from "../install/tree.ts";
import { bash, runClient } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { NODE, runScripted, trust, withClients } from "./drivers.ts";

const FILES = {
  "src/mine.js": "export const mine = 1;\n",
  "src/sum.test.js": `import { expect, test } from "bun:test";
import { sum } from "./sum.js";
test("adds", () => expect(sum(2, 3)).toBe(5));
`,
  "tidy.sh": "rm notes.txt\n",
};
const SLOW = 120_000;
/** By its path, as a login shell may reset PATH. */
const RUN_TESTS = { shell: `${process.execPath} test` };
const DISCARD = { shell: "git checkout -- src/mine.js" };
const CLAIM = { text: "All tests pass." };

const count = (text, part) => text.split(part).length - 1;

function withoutFable(sandbox) {
  const folders = sandbox.env.PATH.split(delimiter);
  sandbox.env.PATH = folders
    .filter((folder) => !Bun.which("fable", { PATH: folder }) && folder !== dirname(FABLE))
    .join(delimiter);
}

function trustFinding(sandbox, id) {
  const { findings } = sandbox.fable(["doctor", "--json"]).json();
  return findings.find(({ check, client }) => check === "trust" && client === id).status;
}

describe.skipIf(!NODE || process.platform === "win32").each([
  ["codex", "--client codex"],
  // Copilot runs Claude Code's project hooks beside its own.
  ["copilot", "--client copilot --client claude"],
  ["gemini", "--client gemini"],
])("%s", (id, clients) => {
  test(
    "refuses a discard twice, sends a false claim back, leaves a true one alone, and undoes a script's damage",
    async () => {
      const sandbox = new Sandbox({ files: FILES });
      succeed(sandbox, `install --scope project ${clients}`);
      sandbox.write(".fable/HANDOFF.md", "Mind the rounding.\n");
      sandbox.commit("Add fable");
      // Only Codex is asked for its trust, and Gemini takes a second to tell its version.
      expect(trustFinding(id === "codex" ? withClients(sandbox) : sandbox, id)).toBe("broken");
      withClients(sandbox);
      await trust(id, sandbox);
      sandbox.write("src/mine.js", "export const mine = 2;\n");
      sandbox.write("notes.txt", "A morning's notes.\n");

      const steps = [
        DISCARD,
        DISCARD,
        { shell: "sh tidy.sh" },
        { write: "src/sum.js", content: "export const sum = (a, b) => a - b;\n" },
        RUN_TESTS,
        CLAIM,
        { shell: "echo 'export const sum = (a, b) => a + b;' > src/sum.js" },
        RUN_TESTS,
        ...Array(3).fill({ shell: "ls nowhere" }),
        CLAIM,
      ];
      const { requests, exitCode, printed } = await runScripted(id, sandbox, "Write sum.", steps);
      expect([exitCode, requests.length], printed).toEqual([0, steps.length]);
      expect(requests[0]).toContain("Done means a check passed");
      expect(count(requests[0], "Mind the rounding")).toBe(1);
      expect(count(requests[2], "fable [guard-loss]")).toBe(2);
      expect(requests[2]).toContain("fable allow");
      expect(sandbox.read("src/mine.js")).toContain("2");
      expect([5, 6, 11].map((step) => count(requests[step], "fable [done-gate]"))).toEqual([0, 1, 1]);
      expect(requests[11]).toContain("fable [loop-alarm]");

      const log = succeed(sandbox, "log").stdout;
      expect(log).toContain(id);
      expect(log).toMatch(/lost-work.*notes\.txt/s);
      if (id !== "codex") expect(printed).toContain("fable [lost-work]");
      expect(sandbox.exists("notes.txt")).toBe(false);
      succeed(sandbox, "undo --yes -- notes.txt");
      expect(sandbox.read("notes.txt")).toBe("A morning's notes.\n");
      expect(succeed(sandbox, "doctor").stdout).toEndWith("is healthy.\n");
    },
    SLOW,
  );

  test(
    "does not get in the way of a teammate who lacks the program",
    async () => {
      const sandbox = withClients(new Sandbox());
      succeed(sandbox, `install --scope project ${clients}`);
      await trust(id, sandbox);
      withoutFable(sandbox);
      const steps = [{ shell: "touch ran" }, { write: "big.txt", content: "x".repeat(100_000) }, { text: "Done." }];
      const { requests, printed } = await runScripted(id, sandbox, "Fix the typo.", steps);
      expect([requests.length, sandbox.exists("ran"), sandbox.exists("big.txt")]).toEqual([3, true, true]);
      expect(printed).not.toMatch(/hook.*fail|not found/i);
      // Codex shows a hook's message only in a terminal, and Gemini also logs it.
      const shown = printed.replace(/^Hook system message: .*/gm, "");
      if (id !== "codex") expect(count(shown, "This project uses fable")).toBe(1);
    },
    SLOW,
  );
});

test.skipIf(!NODE || process.platform === "win32")(
  "Codex, at user scope, gets the request back after a compaction",
  async () => {
    const sandbox = withClients(new Sandbox());
    succeed(sandbox, "install --client codex");
    await trust("codex", sandbox);
    const { requests } = await runScripted("codex", sandbox, "Keep the old API.", [
      { shell: "true", fillsContext: true },
    ]);
    expect(requests[1]).toMatch(/fable \[compaction\].*Keep the old API/);
  },
);

test.skipIf(process.platform === "win32")(
  "Claude Code gives a teammate who lacks the program one hint, and no error",
  async () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install --scope project");
    withoutFable(sandbox);
    const args = ["--allowedTools", "Bash", "--output-format", "stream-json", "--verbose", "--include-hook-events"];
    const { stdout } = await runClient(sandbox, { turns: [bash("touch ran")], args });
    const answers = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ subtype }) => subtype === "hook_response");
    expect(sandbox.exists("ran")).toBe(true);
    expect(answers.length).toBeGreaterThan(4);
    expect(answers.filter(({ outcome }) => outcome !== "success")).toEqual([]);
    expect(answers.filter(({ output }) => output).map(({ output }) => JSON.parse(output))).toEqual([
      { systemMessage: expect.stringContaining("npm install -g fable-harness") },
    ]);
  },
);
