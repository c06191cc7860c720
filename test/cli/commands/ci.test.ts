import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CHECKOUT } from "../../../scripts/compile.ts";
import { Sandbox } from "../../support/sandbox.ts";

const page = readFileSync(join(CHECKOUT, "docs", "checks.md"), "utf8");
const [toSummary, toComment] = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, step]) => Bun.YAML.parse(step)[0].run);

const FILES = {
  ".fable/config.jsonc": '{ "checks": { "test": "sh test.sh | cat" } }',
  "test.sh": "echo 'Tests: 2 passed, 2 total'\n",
  "export.csv": "",
  ".fable/LEDGER.md": `- [x] 1. Export <b>@all</b> -- acceptance: \`test -f export.csv\` -- evidence: the file is written
- [ ] 2. Import -- acceptance: \`test -f import.csv\`
`,
};

/** As GitHub's runner starts a step. */
function runStep(sandbox, script) {
  const summary = join(sandbox.tmp, "summary.md");
  sandbox.write(join(sandbox.tmp, "gh"), '#!/bin/sh\ncat "$5" > "$GITHUB_STEP_SUMMARY"\n', 0o755);
  const PATH = sandbox.tmp + delimiter + sandbox.env.PATH;
  const env = { PATH, CI: "true", GITHUB_STEP_SUMMARY: summary, RUNNER_TEMP: sandbox.tmp, PR: "7" };
  return { ...sandbox.run(["bash", "-e", "-c", script], { env }), summary: sandbox.read(summary) };
}

test("the documented step passes a sound branch, and the project's text stays text", () => {
  const sandbox = new Sandbox({ files: FILES });
  const { exitCode, summary } = runStep(sandbox, toSummary);
  expect([exitCode, summary.split("\n")[0], sandbox.git("status", "--short")]).toEqual([
    0,
    "## fable: nothing failed",
    "",
  ]);
  const html = Bun.markdown.html(summary);
  expect(html).toContain("<td><code>sh test.sh | cat</code></td>");
  expect(html).toContain("<code>1. Export &lt;b&gt;@all&lt;/b&gt;</code>");
  expect(summary).toContain("| open | `2. Import`");
});

test("the step that comments reports every failure, and then fails", () => {
  const sandbox = new Sandbox({ files: { ...FILES, "test.sh": "echo 'Tests: 1 failed, 2 total'\n" } });
  sandbox.git("rm", "-q", "export.csv");
  sandbox.write(".fable/LEDGER.md", `${FILES[".fable/LEDGER.md"]}- [x] 3. Unproved\n`);
  const { exitCode, summary, stderr } = runStep(sandbox, toComment);
  expect([exitCode, summary.split("\n")[0]]).toEqual([1, "## fable: 3 failures"]);
  expect(summary).toMatch(/\*\*failed\*\* \| `test`.*LEDGER.md:3.*\*\*failed\*\* \| `1\. Export/s);
  expect(stderr).toContain("1 failed");
});
