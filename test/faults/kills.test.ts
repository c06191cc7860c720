import { describe, expect, test } from "bun:test";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { findProject } from "../../src/project/project.ts";
import { usesRounds } from "../../src/rounds/activation.ts";
import { hooksIn, succeed, treeOf } from "../install/tree.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { CAN_TRACE, killAtEachStep } from "./kill-rig.ts";

const LEFTOVER = /\.fable-tmp|\.lock\b/;
const BASELINE = "metrics:\n  size:\n    command: echo 1\n    value: 1\n    direction: lower\n";

/** Checkpoints are named by the time. */
const names = (sandbox) =>
  Object.keys(treeOf(sandbox.project, [".git"]))
    .map((name) => name.replace(/\d{4}-.*/, "TIME"))
    .sort();
const inFable = (sandbox) => names(sandbox).filter((name) => /^\.fable(\/|$)/.test(name));
const roundsAreOn = (sandbox) => usesRounds(findProject(sandbox.project));

describe.skipIf(!CAN_TRACE)("a kill before each change to the disk", () => {
  test.each([
    "card add One",
    "checkpoint save --goal One",
    "remember lesson One",
    "debrief notes.md",
    "regression collect --baseline base.yaml",
    "init",
    "init --pdca",
  ])("of a first `%s` leaves no .fable/ or all of it, and a repeat leaves nothing over", (line) => {
    const sandbox = new Sandbox({ files: { "notes.md": "# Notes\n## Why\nBecause.\n", "base.yaml": BASELINE } });
    let whole: string[];
    killAtEachStep(sandbox, line.split(" "), {
      finished: () => (whole = inFable(sandbox)),
      killed() {
        expect([[], whole]).toContainEqual(inFable(sandbox));
        succeed(sandbox, line);
        expect(names(sandbox).filter((name) => LEFTOVER.test(name))).toEqual([]);
      },
    });
  });

  test("of a write into an empty .fable/ leaves rounds on until the file is there", () => {
    const sandbox = new Sandbox();
    mkdirSync(sandbox.path(".fable"));
    killAtEachStep(sandbox, ["remember", "lesson", "One"], {
      killed: () => expect(roundsAreOn(sandbox)).toBe(!sandbox.exists(".fable/LESSONS.md")),
    });
  });

  test("of a card edit leaves the old ledger or the new, and the next edit clears up", () => {
    const sandbox = new Sandbox({ files: { ".fable/LEDGER.md": "- [ ] 1. One\n" } });
    killAtEachStep(sandbox, ["card", "defer", "1", "later"], {
      killed() {
        expect(["- [ ] 1. One\n", "- [~] 1. One -- deferred: later\n"]).toContain(sandbox.read(".fable/LEDGER.md"));
        succeed(sandbox, "card add Two");
        expect(readdirSync(sandbox.path(".fable"))).toEqual(["LEDGER.md"]);
      },
    });
  });

  test("of a second checkpoint loses neither, and the next save clears up", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "checkpoint save --goal Old");
    killAtEachStep(sandbox, ["checkpoint", "save", "--goal", "New"], {
      killed() {
        const { checkpoints } = succeed(sandbox, "checkpoint list --json").json();
        expect([["Old"], ["New", "Old"]]).toContainEqual(checkpoints.map(({ goal }) => goal));
        succeed(sandbox, "checkpoint save --goal Last");
        expect(names(sandbox).filter((name) => LEFTOVER.test(name))).toEqual([]);
      },
    });
  });

  test("of an undo leaves each file old or new, and a repeat finishes", () => {
    const sandbox = new Sandbox();
    sandbox.write("src/app.ts", "draft");
    sandbox.write("notes/idea.md", "idea");
    new Session(sandbox).prompt();
    const wanted = treeOf(sandbox.project, [".git"]);
    sandbox.write("src/app.ts", "spoilt");
    rmSync(sandbox.path("notes"), { recursive: true });
    killAtEachStep(sandbox, ["undo", "--yes"], {
      only: (call) => call.includes(sandbox.project) || call.includes("/kept/"),
      killed() {
        expect(["draft", "spoilt"]).toContain(sandbox.read("src/app.ts"));
        succeed(sandbox, "undo --yes");
        expect(treeOf(sandbox.project, [".git"])).toEqual(wanted);
      },
    });
  });

  describe.each([
    ["user", "../config/claude/settings.json", {}],
    ["project", ".claude/settings.json", { ".claude/settings.json": '{ "model": "opus" }\n' }],
    ["local", ".claude/settings.local.json", { "app.ts": "" }],
  ])("at %s scope", (scope, settings, files) => {
    const INSTALL = `install --scope ${scope}`;
    const UNINSTALL = `un${INSTALL}`;
    // Prompts are written the same way at every scope. At one, a skill and an agent stand for them all.
    const prompts =
      scope === "project"
        ? /\/\.?fable-(?!test|install|tmp|build\b|critic)/
        : /claude\/(skills|agents|workflows|rules)/;
    const only = (call) => !/^fsync|fable-install-/.test(call) && !prompts.test(call);

    function prepared() {
      const sandbox = new Sandbox({ files });
      sandbox.env.CLAUDE_CONFIG_DIR = sandbox.path("../config/claude");
      const tree = () => treeOf(sandbox.home, [".local", "objects", "hooks"]);
      const hooks = () => (sandbox.exists(settings) ? hooksIn(sandbox, settings).length : 0);
      return { sandbox, tree, hooks, before: tree() };
    }

    test("of an install leaves no hooks or all, and an uninstall leaves nothing", () => {
      const { sandbox, tree, hooks, before } = prepared();
      let all: number;
      killAtEachStep(sandbox, INSTALL.split(" "), {
        only,
        finished: () => (all = hooks()),
        killed() {
          expect([0, all]).toContain(hooks());
          succeed(sandbox, UNINSTALL);
          expect(tree()).toEqual(before);
        },
      });
    });

    test("of an uninstall leaves all hooks or none, and a repeat leaves nothing", () => {
      const { sandbox, tree, hooks, before } = prepared();
      succeed(sandbox, INSTALL);
      const all = hooks();
      killAtEachStep(sandbox, UNINSTALL.split(" "), {
        only,
        killed() {
          expect([0, all]).toContain(hooks());
          succeed(sandbox, UNINSTALL);
          expect(tree()).toEqual(before);
        },
      });
    });
  });
});

test("40 first writers at once lose nothing and leave nothing over", async () => {
  const sandbox = new Sandbox();
  const calls = Array.from({ length: 20 }, (_, n) => [`card add Card${n}`, `remember lesson Lesson${n}`]).flat();
  const runs = await Promise.all(calls.map((line) => sandbox.start([FABLE, ...line.split(" ")]).done));
  expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
  expect(new Set(sandbox.read(".fable/LEDGER.md").match(/Card\d+/g)).size).toBe(20);
  expect(new Set(sandbox.read(".fable/LESSONS.md").match(/Lesson\d+/g)).size).toBe(20);
  expect(names(sandbox)).toEqual([".fable", ".fable/LEDGER.md", ".fable/LESSONS.md", "src", "src/app.ts"]);
});
