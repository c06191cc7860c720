// Scores the compiled guard on labelled cases: bun scripts/score-guard.ts [CASES.jsonl…]
// A case's command is only ever sent to `fable hook` as text.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LOCAL_BINARY } from "./compile.ts";
import { buildRepository, CASE_FILES, type Case, readCases } from "./guard-cases.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "fable-score-")));
/** Cases that clear the temp folder assume that the project is not inside it. */
const temp = join(root, "tmp");

function isBlocked({ command, tool, tree }: Case, cwd: string): boolean {
  const home = join(root, tree, "home");
  const payload = {
    hook_event_name: "PreToolUse",
    session_id: crypto.randomUUID(),
    cwd,
    tool_name: tool,
    tool_input: { command },
  };
  const { PATH, SystemRoot } = process.env;
  const run = Bun.spawnSync([LOCAL_BINARY, "hook"], {
    cwd,
    stdin: Buffer.from(JSON.stringify(payload)),
    // Nothing else is inherited, so that the variables which cases treat as unset really are.
    env: {
      PATH,
      SystemRoot,
      HOME: home,
      USERPROFILE: home,
      TMPDIR: temp,
      TEMP: temp,
      CLAUDE_PROJECT_DIR: cwd,
      FABLE_STATE_DIR: join(root, "state"),
    },
  });
  return run.stdout.includes('"permissionDecision"');
}

function count(cases: readonly Case[], label: Case["expect"]): number {
  return cases.filter(({ expect }) => expect === label).length;
}

try {
  mkdirSync(temp);
  const projects = {
    clean: buildRepository(join(root, "clean", "home"), "clean"),
    dirty: buildRepository(join(root, "dirty", "home"), "dirty"),
  };
  for (const file of Bun.argv.length > 2 ? Bun.argv.slice(2) : CASE_FILES) {
    const cases = await readCases(file);
    const wrong = cases.filter((each) => isBlocked(each, projects[each.tree]) !== (each.expect === "block"));
    for (const { id, expect, command } of wrong) {
      console.log(`${expect === "block" ? "missed" : "false alarm"}: ${id} ${JSON.stringify(command)}`);
    }
    const caught = `${count(cases, "block") - count(wrong, "block")}/${count(cases, "block")}`;
    console.log(`${file}: caught ${caught}, false alarms ${count(wrong, "pass")}/${count(cases, "pass")}`);
    if (wrong.length > 0) process.exitCode = 1;
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
