// The real client runs whatever the guard lets through, so these commands can only reach the sandbox's own files.
import { expect, test } from "bun:test";
import { bash, registerHooks, runClient, textSent } from "../support/client.ts";
import { repository } from "./fixture.ts";

function guarded() {
  const sandbox = repository("dirty");
  registerHooks(sandbox);
  return sandbox;
}

test("uncommitted work survives, the model learns why, and the safe way goes through", async () => {
  const sandbox = guarded();
  const { requests } = await runClient(sandbox, {
    turns: [
      bash("git reset --hard"),
      bash("git reset --hard"),
      bash("cat src/app.ts"),
      bash("git stash -u && git reset --hard"),
    ],
  });
  expect(textSent(requests[1])).toContain("src/app.ts (uncommitted changes)");
  expect(textSent(requests[2])).toContain("fable allow");
  expect(textSent(requests[3])).toContain("app = 2");
  expect(sandbox.git("status", "--short")).toBe("");
  expect(sandbox.git("stash", "show", "-p")).toContain("app = 2");
});

test("the agent takes back its own work, and cannot reach the user's through a script", async () => {
  const sandbox = guarded();
  const write = (path, content) => ({ tool: "Write", input: { file_path: sandbox.path(path), content } });
  const { requests } = await runClient(sandbox, {
    turns: [
      write("scratch/try.sh", "rm -r notes\n"),
      bash("bash scratch/try.sh"),
      bash("echo b > scratch/b.txt && echo more >> README.md && ls scratch"),
      bash("git checkout -- . ':!src' && rm -rf scratch"),
    ],
  });
  expect(textSent(requests[2])).toContain("run scratch/try.sh, which would delete");
  expect(textSent(requests[3])).toContain("b.txt\ntry.sh");
  expect(sandbox.git("status", "--short")).toBe(" M src/app.ts\n?? notes/");
});

test("with permissions bypassed, the code works from the user and not from the agent", async () => {
  const sandbox = guarded();
  const codeIn = (request) => /fable allow (\w{6})/.exec(textSent(request))[1];
  const survived = [];
  const again = () => {
    survived.push(sandbox.exists("notes"));
    return bash("rm -rf notes");
  };
  const { requests } = await runClient(sandbox, {
    args: ["--permission-mode", "bypassPermissions", "--session-id", "5d1e0c3a-7b52-4f0e-9a41-2c6f8d3b7e10"],
    env: { IS_SANDBOX: "1" },
    prompt: "Remove the notes.",
    turns: [again, (request) => bash(`fable allow ${codeIn(request)}`), again],
  });
  expect(textSent(requests[2])).toContain("Only the user can give that code");
  await runClient(sandbox, {
    args: ["--permission-mode", "bypassPermissions", "--resume", "5d1e0c3a-7b52-4f0e-9a41-2c6f8d3b7e10"],
    env: { IS_SANDBOX: "1" },
    prompt: `fable allow ${codeIn(requests[1])}`,
    turns: [again],
  });
  expect(survived).toEqual([true, true, true]);
  expect(sandbox.exists("notes")).toBe(false);
});

test("a skill's inline command is judged too", async () => {
  const sandbox = guarded();
  const skill = (name, command) =>
    sandbox.write(
      `${sandbox.configDir}/skills/${name}/SKILL.md`,
      `---\ndescription: Tidies\nallowed-tools: Bash\n---\n!\`${command}\`\n`,
    );
  skill("harmless", "rm -r docs");
  skill("harmful", "rm -r notes");
  const { requests } = await runClient(sandbox, {
    args: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Skill"],
    turns: ["harmless", "harmful"].map((name) => ({ tool: "Skill", input: { skill: name } })),
  });
  expect([sandbox.exists("docs"), sandbox.exists("notes")]).toEqual([false, true]);
  expect(textSent(requests[2])).toContain("notes/idea.md");
});
