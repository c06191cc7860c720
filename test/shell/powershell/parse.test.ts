import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseScript } from "../../../src/shell/powershell/parse-statements.ts";
import { Scanner } from "../../../src/shell/powershell/scanner.ts";
import { Budget } from "../../../src/shell/script.ts";
import { Effort } from "../../../src/shell/windows/effort.ts";

const pwsh = Bun.which("pwsh");
const fixture = (name) => join(import.meta.dir, "fixtures", name);
const samples = readFileSync(fixture("samples.txt"), "utf8").split(/\r?\n---\r?\n/);

function words(node) {
  if (node.kind === "list") return node.items.flatMap(words);
  return node.kind === "text" ? [node.text] : ["?"];
}

function commandsIn(node) {
  if (typeof node !== "object" || node === null) return [];
  const inner = Object.values(node).flatMap(commandsIn);
  if (node.kind !== "call") return inner;
  const args = node.args.flatMap(({ name, value }) => [...(name ? [`-${name}`] : []), ...(value ? words(value) : [])]);
  return [[...words(node.name), ...args], ...inner];
}

test.skipIf(!pwsh)("finds the same commands and words as PowerShell's own parser", () => {
  const asciiJson = JSON.stringify(samples).replace(
    /[^ -~]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const run = Bun.spawnSync([pwsh, "-NoProfile", "-NonInteractive", "-File", fixture("list-commands.ps1")], {
    stdin: Buffer.from(asciiJson),
    env: { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" },
  });
  expect(run.stderr.toString()).toBe("");
  const theirs = JSON.parse(run.stdout.toString()).map(({ errors, commands }) => ({
    errors,
    commands: commands.sort(),
  }));
  const ours = samples.map((text) => ({
    errors: [],
    commands: commandsIn(parseScript(new Scanner(text, new Effort(new Budget())))).sort(),
  }));
  expect(ours).toEqual(theirs);
});
