import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

export const SESSION_ID = "5e551011-0000-4000-8000-000000000001";
export const REQUEST = "Make the bundle smaller, and keep the public names.";
export const DRAFT = "export const draft = 'never committed';\r\n";
export const OWN_SETTINGS = '{\n  "theme": "dark"\n}\n';

const FILES = {
  "src/app.ts": "export const app = 1;\n",
  "check.sh": "test -f src/app.ts\n",
  "size.dat": "110\n",
  ".fable/config.jsonc": '{\n  // What must pass.\n  "checks": { "test": "sh check.sh" }\n}\n',
  ".fable/.pdca_enabled": "",
  ".fable/BASELINE.yaml": `metrics:
  size:
    command: cat size.dat
    direction: lower
    value: 100
    target: 80
    tolerance: 5%
`,
  ".fable/GOAL_TREE.md": `# Goal tree
## Objectives
- A smaller bundle
## Targets
- size: from 100 to 80
## Dependencies
None
## Sign-off
Dana, 2026-03-01
`,
};

function playSession(session: Session) {
  session.start();
  session.prompt(REQUEST);
  const unasked = new Session(session.sandbox, { permission_mode: "bypassPermissions" }, session.id);
  const [, code] = /fable allow (\w+)/.exec(unasked.beforeCommand("rm -rf src").reason);
  session.prompt(`fable allow ${code}`);
  session.write("src/app.ts", "export const app = 2;\n");
  session.command("npm test", { exit: 1, output: "FAIL src/app.test.ts\nTests: 1 failed, 1 total\n" });
  session.stop("Done. All tests pass.");
  session.command("npm test", { output: "Tests: 1 passed, 1 total\n" });
  session.command("npm run lint", { response: { backgroundTaskId: "lint1" } });
  session.command("cat size.dat", { output: "110\n" });
  session.command("rm trial.log");
  session.command("git tag measured");
  session.send("PreToolUse.Agent");
  session.send("SubagentStart");
}

/** An installed fable after a day's work: it has written every kind of file that it later reads. */
export function workedProject() {
  const sandbox = new Sandbox({ files: FILES });
  const session = new Session(sandbox, {}, SESSION_ID);
  const fable = (...args: string[]) => {
    const run = sandbox.fable(args, { env: { CLAUDE_CODE_SESSION_ID: SESSION_ID } });
    if (run.exitCode !== 0) throw new Error(`fable ${args.join(" ")}: ${run.stdout}${run.stderr}`);
  };
  sandbox.write(join(sandbox.configDir, "settings.json"), OWN_SETTINGS);
  sandbox.write("src/draft.ts", DRAFT);
  fable("install");
  fable("card", "add", "Shrink the bundle", "--accept", "sh check.sh");
  fable("card", "add", "Split the vendor chunk");
  playSession(session);
  session.command("fable card done 1", { effect: () => fable("card", "done", "1") });
  fable("card", "defer", "2", "waiting for the new bundler");
  fable("checkpoint", "save", "--goal", "Measure the bundle", "--next", "Find the largest module");
  fable("checkpoint", "save", "--goal", "Shrink the bundle", "--done", "Measured it", "--gotcha", "Maps count too");
  fable("remember", "decision", "Bundle without polyfills", "--because", "Every target has them");
  fable("remember", "lesson", "Bundle size includes maps", "--move", "Measure without them");
  fable("remember", "insight", "Half the bundle is dates", "--status", "CONFIRMED");
  fable("remember", "worklog", "Bundle measured", "--ref", "size.dat");
  fable("heartbeat", "build", "running", '{"files":42}', "--card", "1", "--timeout", "600");
  fable("regression", "collect");
  fable("regression", "update");
  fable("regression", "collect");
  fable("regression", "check");
  fable("check");
  fable("off", "loop-alarm");
  fable("uninstall", "--scope", "project");
  session.stop("I have not tested the rest.");
  sandbox.write("NOTES.md", "Typed between two turns.\n");
  session.prompt("Wrap up.");
  session.write("src/theme.css", "a { color: red }\n");
  session.stop("The bundle is measured.");
  session.prompt("Measure it once more.");
  fable("regression", "collect");
  fable("regression", "check");
  fable("check");
  session.stop("It has not grown.");
  return { sandbox, session };
}
