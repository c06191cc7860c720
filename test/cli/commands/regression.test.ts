import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { readAsset } from "../../../src/system/self.ts";
import { judge, LEDGER, round } from "../../rounds/round.ts";

const BASELINE = ".fable/BASELINE.yaml";
const CURRENT = ".fable/CURRENT.yaml";
const MARKER = ".fable/.pdca_regression_ok";
const CLOSED = "- [x] 1. shrink -- evidence: 9 tests pass\n";
const METRICS = `# Ours
metrics:
  size:
    command: cat size.dat
    direction: lower
    value: 100 # bytes
    target: 80
    tolerance: 5%
`;

function pdca({ ledger = CLOSED, baseline = METRICS, git = true } = {}) {
  const { sandbox, session } = round(
    ledger,
    { ".fable/.pdca_enabled": "", [BASELINE]: baseline, "size.dat": "90\n" },
    { git },
  );
  const regression = (...args) => sandbox.fable(["regression", ...args]);
  const pass = () => expect([regression("collect").exitCode, regression("check").exitCode]).toEqual([0, 0]);
  const held = async () => (await judge(session, "Stop")).decision?.reason;
  return { sandbox, session, regression, pass, held };
}

test("a regression shows in the table, exits 1 and takes an earlier pass away", () => {
  const { sandbox, regression, pass } = pdca();
  pass();
  sandbox.write("size.dat", "110\n");
  expect(regression("check")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("code has changed") });
  regression("collect");
  const { exitCode, stdout } = regression("check");
  expect([exitCode, sandbox.exists(MARKER)]).toEqual([1, false]);
  expect(stdout).toMatch(/size +100 +110 +\+10 \(\+10\.0%\) +5% +80 \(not met\) +regressed/);
});

test.each([
  ["echo 5; exit 3", "exited 3"],
  ["echo none", "no number"],
  ["sleep 30\n    timeout: 0.1", "did not end"],
])("%j is a failure, never zero", (command, error) => {
  const { sandbox, regression } = pdca({ baseline: METRICS.replace("cat size.dat", command) });
  const before = sandbox.read(BASELINE);
  expect(["collect", "check", "update"].map((verb) => regression(verb).exitCode)).toEqual([1, 1, 1]);
  expect(regression("check", "--json").json().metrics).toMatchObject([
    { status: "failed", current: null, error: expect.stringContaining(error) },
  ]);
  expect(sandbox.read(BASELINE)).toBe(before);
});

test("update keeps comments, and keeps the pass", async () => {
  const { sandbox, regression, pass, held } = pdca();
  pass();
  expect(regression("update").exitCode).toBe(0);
  expect(sandbox.read(BASELINE)).toBe(METRICS.replace("100", "90"));
  expect(await held()).toBeUndefined();
});

test("the user hears of an update that accepts a regression", () => {
  const { sandbox, session, regression } = pdca();
  sandbox.write("size.dat", "200\n");
  session.prompt();
  regression("collect");
  regression("update");
  expect(session.stop()).toMatchObject({ decision: "block", forUser: expect.stringContaining("regression of size") });
});

test("files that were not understood are left alone", () => {
  const { sandbox, regression } = pdca();
  sandbox.write(CURRENT, "collected_at: monday\n");
  expect(regression("collect").stderr).toContain('CURRENT.yaml:1: unknown key "collected_at"');
  expect(regression("collect", "--out", BASELINE).exitCode).toBe(1);
  expect([sandbox.read(CURRENT), sandbox.read(BASELINE)]).toEqual(["collected_at: monday\n", METRICS]);
});

test("nothing is written through a link out of the project", () => {
  const { sandbox, regression } = pdca();
  symlinkSync(sandbox.path("../elsewhere"), sandbox.path(CURRENT));
  expect([regression("collect").exitCode, sandbox.exists("../elsewhere")]).toEqual([1, false]);
});

test("numbers may go elsewhere, but only the project's baseline opens the gate", async () => {
  const { sandbox, regression, held } = pdca();
  sandbox.write("easy.yaml", METRICS.replace("100", "900"));
  regression("collect", "--out", "now.yaml");
  expect(regression("check", "--baseline", "easy.yaml", "--current", "now.yaml").exitCode).toBe(0);
  expect(await held()).toContain("no regression check");
  expect(regression("check", "--current", "now.yaml").exitCode).toBe(0);
  expect(await held()).toBeUndefined();
});

test.each([true, false])("the marker is bound to the code and the baseline (git: %p)", async (git) => {
  const { sandbox, pass, held } = pdca({ git });
  sandbox.write(MARKER, "");
  expect(await held()).toContain("not written by a passing");
  pass();
  sandbox.write("README.md", "Words only.\n");
  if (git) sandbox.commit("same code");
  expect(await held()).toBeUndefined();
  sandbox.write("src/app.ts", "22\n");
  expect(await held()).toContain("code has changed");
  pass();
  sandbox.write(BASELINE, METRICS.replace("5%", "50%"));
  expect(await held()).toContain("BASELINE.yaml has changed");
});

test("edited numbers do not open the gate", async () => {
  const { sandbox, regression, held } = pdca();
  regression("collect");
  sandbox.write(CURRENT, sandbox.read(CURRENT).replace("value: 90", "value: 9"));
  expect(regression("check").stderr).toContain("were edited");
  expect(await held()).toContain("no regression check");
});

test("a round that was checked at its close stays quiet until the next one", async () => {
  const { sandbox, session, pass, held } = pdca();
  session.prompt();
  pass();
  expect(await held()).toBeUndefined();
  session.prompt();
  sandbox.write("src/app.ts", "2\n");
  expect(await held()).toBeUndefined();
  sandbox.write(LEDGER, `${CLOSED}- [x] 2. more -- evidence: 10 tests pass\n`);
  expect(await held()).toContain("code has changed");
});

test("fresh templates and a pause hold nothing", async () => {
  const fresh = pdca({ ledger: readAsset("templates/LEDGER.md"), baseline: readAsset("templates/BASELINE.yaml") });
  expect(await fresh.held()).toBeUndefined();
  expect(await pdca({ ledger: `PAUSED: hotfix\n${CLOSED}` }).held()).toBeUndefined();
});

test("collect takes --current for --out, and check takes bare numbers, which open no gate", () => {
  const { sandbox, regression } = pdca();
  expect([regression("collect", "--current", "now.yaml").exitCode, sandbox.exists("now.yaml")]).toEqual([0, true]);
  sandbox.write("now.yaml", "metrics:\n  size: 95\n");
  expect([regression("check", "--current", "now.yaml").exitCode, sandbox.exists(MARKER)]).toEqual([0, false]);
});
