import { expect, test } from "bun:test";
import { allCommands } from "../../src/cli/kit/command.ts";
import { rootCommand } from "../../src/cli/root.ts";
import { SKILLS, WORKFLOWS } from "./catalog.ts";
import { glob, missingReferences, missingRulesAndKeys, read, strayFlags } from "./references.ts";

const PAGES = [...glob("*.md"), ...glob("{agents,docs,skills,templates}/**/*.md")];

const MIGRATION = "docs/from-the-kits.md";

/** The first column of the migration tables holds the other kits' names. */
const ourWords = (path: string) => (path === MIGRATION ? read(path).replace(/^\|.*?(?<!\\)\|/gm, "|") : read(path));

test.each(PAGES)("everything that %s names exists", (path) => {
  expect(missingReferences(ourWords(path), path)).toEqual([]);
});

test("old hooks and settings are mapped to rules and keys that exist", () => {
  expect(missingRulesAndKeys("Rules `watchdog`, `dog`; `state.keepDays`, `state.days`")).toEqual(["dog", "state.days"]);
  expect(missingRulesAndKeys(ourWords(MIGRATION))).toEqual([]);
});

test("the examples in each command's help name what exists", async () => {
  const examples = (await allCommands(rootCommand)).flatMap(([, { meta }]) => meta.examples);
  expect(missingReferences(["```sh", ...examples, "```"].join("\n"), "docs/commands.md")).toEqual([]);
});

test.each(SKILLS)("each flag that $name mentions belongs to a command that it runs", ({ body }) => {
  expect(strayFlags(body)).toEqual([]);
});

test.each(WORKFLOWS)("each agent that $name asks for exists", ({ path, source }) => {
  const spans = source.match(/(?<=")fable-[a-z-]+(?=")/g).map((name) => `\`${name}\``);
  expect(missingReferences(spans.join(" "), path)).toEqual([]);
});

test.each([
  ["Run `fable nonsense`.", "fable nonsense"],
  ["Run `fable hook|nonsense`.", "fable nonsense"],
  ["Run `fable card finish 1`.", "fable card finish"],
  ["Run `fable remember grudge TITLE`.", "fable remember grudge"],
  ['Run `fable hook "a --text" [--loud]`.', "fable hook --loud"],
  ["```sh\nmake && A=1 fable hook --loud -- --other\n```", "fable hook --loud"],
  ["```text\n$ fable nonsense\nfable says no\n```", "fable nonsense"],
  ["Ask `/fable:fable-nobody now`.", "fable-nobody"],
  ["Copy `templates/NOTHING.md`.", "templates/NOTHING.md"],
  ["Read `.fable/NOTHING.md`.", ".fable/NOTHING.md"],
  ["See [this](nowhere.md#top) and [that](prompts.md).", "nowhere.md"],
])("the search finds the fault in %j", (markdown, fault) => {
  expect(missingReferences(markdown, "docs/page.md")).toEqual([fault]);
});
