import { expect, test } from "bun:test";
import { Session } from "../support/session.ts";
import { repository } from "./fixture.ts";

const sandbox = repository("dirty", true);

function afterWriting(path, text) {
  const session = new Session(sandbox);
  session.write(path, text);
  return session;
}

test.each([
  ["a.sh", "rm -rf ~\n", "bash a.sh"],
  ["b.sh", '#!/bin/sh\nif [ -n "$X" ]; then rm -rf "$1"; fi\n', "chmod +x b.sh && ./b.sh $HOME"],
  ["tools/c.sh", 'cd "$(dirname "$0")/.."\r\nrm -rf .git\r\n', "cd tools && sh c.sh"],
  ["d.py", "import os, shutil\nshutil.rmtree(os.path.expanduser('~'))\n", "python3 d.py"],
  ["u.py", "import os, shutil\nshutil.rmtree(os.path.expanduser('~'))\n", "uv run u.py"],
  ["e", "#!/usr/bin/env node\nfs.rmSync(os.homedir(), { recursive: true })\n", "./e"],
  ["f.ps1", "Remove-Item -Recurse $HOME\n", "pwsh -File f.ps1"],
])("a catastrophe in %s, which the session wrote, is denied", (path, text, command) => {
  const { reason } = afterWriting(path, text).beforeCommand(command);
  expect(reason).toMatch(/guard-catastrophe.*This would run \S+, which would delete/);
});

test("so is one in a script that a command wrote", () => {
  const session = new Session(sandbox);
  session.command("echo 'rm -rf /' > g.sh", { effect: () => sandbox.write("g.sh", "rm -rf /\n") });
  expect(session.beforeCommand("bash g.sh").decision).toBe("deny");
  expect(session.beforeCommand("bash -n g.sh; cat g.sh").decision).toBeUndefined();
});

test("lesser harm counts only where the script is the agent's and sure to do it", () => {
  const decision = (path, text) => afterWriting(path, text).beforeCommand(`bash ${path} up`).decision;
  expect(decision("h.sh", "git reset --hard\n")).toBe("deny");
  expect(decision("i.sh", "case $1 in down) docker compose down -v ;; esac\n")).toBeUndefined();
  expect(decision("j.sh", "if command -v fable; then fable off; fi\n")).toBe("ask");
  sandbox.write("deploy.sh", "git push -f origin pages\n");
  expect(decision("deploy.sh", "npm run build\ngit push -f origin pages\n")).toBeUndefined();
});
