import { afterAll, beforeAll, spyOn } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { buildRepository, type Case } from "../../scripts/guard-cases.ts";
import { examine } from "../../src/guard/examine.ts";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { sessionJournal } from "../../src/project/state/journal.ts";
import { Sandbox } from "../support/sandbox.ts";

const originals = {};

/** A sandbox whose project is the repository that the labelled cases assume. Copying it is quicker than building it. */
export function repository(tree: Case["tree"], shared = false): Sandbox {
  if (!originals[tree]?.exists(".")) {
    originals[tree] = new Sandbox({ files: {}, git: false, shared: true });
    buildRepository(originals[tree].home, tree);
  }
  const sandbox = new Sandbox({ files: {}, git: false, shared });
  cpSync(originals[tree].root, sandbox.root, { recursive: true });
  sandbox.project = join(sandbox.home, "code", "project");
  Object.assign(sandbox.env, { USERPROFILE: sandbox.home, TEMP: sandbox.tmp, CLAUDE_PROJECT_DIR: sandbox.project });
  return sandbox;
}

/** For a file of tests whose repositories never change: git answers each distinct question once. */
export function rememberGitsAnswers() {
  const { spawnSync } = Bun;
  const answers = new Map();
  beforeAll(() => {
    spyOn(Bun, "spawnSync").mockImplementation((argv, options) => {
      const question = JSON.stringify([argv, options.cwd, options.env, options.stdin]);
      const answer = answers.get(question) ?? spawnSync(argv, options);
      if (!answer.exitedDueToTimeout) answers.set(question, answer);
      return answer;
    });
  });
  afterAll(() => Bun.spawnSync.mockRestore());
}

/** What the guard makes of a command, worked out in this process. The command is not run. */
export function examined(command: string, sandbox: Sandbox, tool: Case["tool"] = "Bash") {
  return sandbox.within(async () => {
    const project = findProject(sandbox.project);
    const context = { project, config: await loadConfig(project), journal: sessionJournal("none") };
    return examine(command, tool === "Bash" ? "bash" : "powershell", context);
  });
}

export async function objectionsTo(...call: Parameters<typeof examined>) {
  return (await examined(...call)).objections;
}
