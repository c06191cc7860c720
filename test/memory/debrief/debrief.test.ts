import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";
import { TOKEN } from "../fake-secrets.ts";

const EXPLANATION = readFileSync(join(import.meta.dir, "fixtures", "explanation.md"), "utf8");
const CHROMIUM = Bun.which("chromium") ?? Bun.which("chromium-browser") ?? Bun.which("google-chrome");
const MARKUP = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;

function debrief(sandbox, input, ...args) {
  const run = sandbox.fable(["debrief", ...args], { input });
  const path = run.stdout.trim();
  return {
    ...run,
    path,
    text:
      path &&
      sandbox
        .read(path)
        .replace(/<[^>]+>|\n/g, " ")
        .replace(/ +/g, " "),
  };
}

test("adds the real diffstat, checks and cards", () => {
  const sandbox = new Sandbox({
    files: {
      "a.ts": "1\n2\n",
      ".fable/config.jsonc": JSON.stringify({ checks: { test: "npm test", lint: "npm run lint", build: "make" } }),
      ".fable/LEDGER.md": "- [x] 1. Retry -- evidence: 3 passed\n- [~] 2. Proxy -- deferred: no proxy here\n",
    },
  });
  sandbox.git("switch", "-qc", "retry");
  sandbox.write("a.ts", "1\n3\n4\n");
  sandbox.commit("change");
  sandbox.write("new.ts", "1\n2");
  sandbox.write("logo.png", "\0");
  const session = new Session(sandbox);
  session.command("npm test", { output: "Tests: 3 passed, 3 total" });
  session.command("npm run lint", { exit: 1 });
  const { path, text } = debrief(sandbox, EXPLANATION);
  expect(path).toBe(sandbox.path(".fable/debrief-retry-failed-uploads-with-backoff.html"));
  expect(text).toMatch(/3 files, \+4 −1, since \w+ start a.ts \+2 −1 logo.png binary new.ts \+2 −0 1 commit/);
  expect(text).toMatch(/passed npm test .*3 passed.* failed npm run lint .* never run make/);
  expect(text).toContain("done 1. Retry 3 passed deferred 2. Proxy no proxy here");
  expect(debrief(sandbox, EXPLANATION, "--since", "HEAD").text).toContain("2 files, +2 −0");
});

test("on the default branch it covers the uncommitted work, else the last commit, and works outside git", () => {
  const sandbox = new Sandbox();
  expect(debrief(sandbox, EXPLANATION).text).toContain("1 file, +1 −0, since the start src/app.ts");
  sandbox.write("b.ts", "1\n");
  expect(debrief(sandbox, EXPLANATION).text).toMatch(/1 file, \+1 −0, since \w+ start b.ts/);
  sandbox.commit("b");
  expect(debrief(sandbox, EXPLANATION).text).toMatch(/1 file, \+1 −0, since \w+ start b.ts/);
  expect(debrief(new Sandbox({ git: false }), EXPLANATION).text).toContain("git could not tell");
});

test("reads a file saved by Windows, and keeps a topic that looks like a path inside .fable", () => {
  const sandbox = new Sandbox({
    files: { "n.md": Buffer.from(`\uFEFF${EXPLANATION.replaceAll("\n", "\r\n")}`, "utf16le") },
  });
  const { path, text } = debrief(sandbox, "", "n.md", "--topic", "../../x");
  expect(path).toBe(sandbox.path(".fable/debrief-x.html"));
  expect(text).toMatch(/Größe, 重试 and 🚀.*2\. Which of these/);
});

test.each([
  ["no title", [], "needs a first line"],
  ["# T\n## Quiz\n### Why?\n- [ ] a\n- [ ] b", [], 'Line 3: the question "Why?"'],
  ["# T\n## Quiz\n1. Why?\n- [x] a\n- [ ] b", [], "Line 2: each question"],
  [`# T\n${TOKEN}`, [], "a credential"],
  ["# T", ["--since", "nowhere"], 'no commit "nowhere"'],
  ["# T", ["--out", "src/app.ts"], "must end in .html"],
  ["", [], "Nothing came on stdin"],
])("refuses %j %j", (input, args, message) => {
  const sandbox = new Sandbox();
  expect(debrief(sandbox, input, ...args).stderr).toContain(message);
  expect(sandbox.git("status", "--short")).toBe("");
});

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  async function open(sandbox, input) {
    const view = new Bun.WebView({
      width: 380,
      backend: { type: "chrome", url: false, path: CHROMIUM, argv: ["--no-sandbox"] },
    });
    await view.navigate(pathToFileURL(debrief(sandbox, input).path).href);
    return view;
  }

  test("the quiz grades itself and can be taken again", async () => {
    using view = await open(new Sandbox(), EXPLANATION);
    const answer = async (...options) => {
      await view.evaluate(`${JSON.stringify(options)}.forEach((n) => document.querySelectorAll("input")[n].click())`);
      await view.scrollTo("[type=submit]");
      await view.click("[type=submit]");
      return view.evaluate("document.body.innerText");
    };
    const blank = await answer();
    expect(blank).toContain("0 of 2 right, 2 unanswered");
    expect(blank).not.toContain("the client's fault");
    expect(await answer(1, 2)).toMatch(/Right\..*the client's fault.*Not quite\..*1 of 2 right/s);
    await view.click("[type=reset]");
    expect(await view.evaluate("document.body.innerText")).not.toMatch(/Not quite|of 2/);
    expect(await answer(1, 2, 4)).toContain("2 of 2 right: passed");
  });

  test("supplied text stays text everywhere, and nothing is loaded", async () => {
    const sandbox = new Sandbox({ files: { ".fable/LEDGER.md": `- [ ] ${MARKUP}\n` } });
    const links = "[a](javascript:window.ran=1) ![b](http://127.0.0.1/x.png)";
    const code = `\`\`\`"><b>\n${MARKUP}\n\`\`\``;
    const quiz = `## Quiz\n### ${MARKUP}\n- [x] ${MARKUP}\n- [ ] \`${MARKUP}\``;
    using view = await open(sandbox, `# </title>${MARKUP}\n\n${MARKUP}\n\n${links}\n\n${code}\n\n${quiz}`);
    expect(await view.evaluate("[window.ran, document.querySelectorAll('img, a, b, [src], script').length]")).toEqual([
      null,
      1,
    ]);
    expect((await view.evaluate("document.body.innerText")).split(MARKUP)).toHaveLength(8);
  });

  test("all text has a contrast of 4.5 or more in light and dark, and fits a phone", async () => {
    using view = await open(new Sandbox(), EXPLANATION);
    const luminance = (colour) => {
      const linear = Bun.color(colour, "[rgb]").map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
    };
    const colour = async (name) =>
      luminance(await view.evaluate(`getComputedStyle(document.body).getPropertyValue("--${name}")`));
    for (const value of ["light", "dark"]) {
      await view.cdp("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
      for (const ground of ["page", "panel"]) {
        for (const ink of ["text", "muted", "accent", "good", "bad", "warn"]) {
          const ratio = (await colour(ground)) / (await colour(ink));
          expect(value === "light" ? ratio : 1 / ratio).toBeGreaterThan(4.5);
        }
      }
    }
    expect(await view.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
  });
});
