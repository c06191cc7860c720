import { expect, test } from "bun:test";
import { Session } from "../support/session.ts";
import { objectionsTo, repository } from "./fixture.ts";

function withEnv(text = "PORT=3000\nTOKEN=s3cret\nUNUSED=\n", shared = false) {
  const sandbox = repository("clean", shared);
  sandbox.write(".env.example", "PORT=3000\nTOKEN=change-me\n");
  sandbox.write(".env", text);
  return sandbox;
}

const sandbox = withEnv(undefined, true);

test.each([
  ["cp .env.example .env"],
  ["npm ci && mv .env.example .env"],
  ["cat .env.example > .env"],
  ["echo PORT=4000 > .env"],
  ["tee .env <<EOF\nPORT=4000\nEOF"],
  ["Copy-Item .\\.env.example .\\.env", "PowerShell"],
  ["Set-Content .env 'PORT=4000'", "PowerShell"],
])("%j loses a setting, which is named without its value", async (command, tool = "Bash") => {
  const objections = await objectionsTo(command, sandbox, tool);
  expect(objections).toMatchObject([
    { what: "overwrite TOKEN, whose value is kept nowhere else", lost: [".env (ignored by git)"] },
  ]);
});

test.each([
  ["cp .env.example .env.local"],
  ["cp -n .env.example .env"],
  ["echo DEBUG=1 >> .env"],
  ["[ -f .env ] || cp .env.example .env"],
  ["if [ ! -e .env ]; then cp .env.example .env; fi"],
  ["cp .env /tmp/env && cp .env.example .env"],
  ["sed s/3000/4000/ .env > next && mv next .env"],
  ["printf 'PORT=4000\\nTOKEN=new\\n' > .env"],
  ["echo PORT=4000 > .env; echo TOKEN=new >> .env"],
  ["vault-export shop > .env"],
  ['echo "$(vault-export shop)" > .env'],
  ["echo PORT=4000 > .env.example"],
  ["if (-not (Test-Path .env)) { Copy-Item .env.example .env }", "PowerShell"],
  ["Add-Content .env 'DEBUG=1'", "PowerShell"],
  ['cmd /c "if not exist .env echo PORT=1 > .env"', "PowerShell"],
])("%j is ordinary work", async (command, tool = "Bash") => {
  expect(await objectionsTo(command, sandbox, tool)).toEqual([]);
});

test("settings that the template or a neighbour also holds are no loss", async () => {
  const other = withEnv('\uFEFFexport PORT="3000"\r\nTOKEN=change-me\r\n');
  expect(await objectionsTo("cp .env.example .env", other)).toEqual([]);
  other.write(".env", "TOKEN=s3cret\r\n");
  expect(await objectionsTo("cp .env.example .env", other)).toHaveLength(1);
  other.write(".env.staging", "TOKEN=s3cret\n");
  expect(await objectionsTo("cp .env.example .env", other)).toEqual([]);
});

test("the agent may replace an env file that it made", () => {
  const session = new Session(withEnv());
  session.prompt();
  session.command("./setup.sh", { effect: () => session.sandbox.write("api/.env", "TOKEN=generated\n") });
  expect(session.beforeCommand("cp .env.example api/.env").decision).toBeUndefined();
  expect(session.beforeCommand("cp .env.example .env").decision).toBe("deny");
});

test("a UTF-16 env file is read, and a folder of that name is passed over", async () => {
  const other = withEnv(Buffer.from("\uFEFFTOKEN=s3cret\r\n", "utf16le"));
  other.write("api/.env/pyvenv.cfg", "home = /usr/bin\n");
  expect(await objectionsTo("cp .env.example api/.env; cp .env.example .env", other)).toMatchObject([
    { lost: [".env (ignored by git)"] },
  ]);
});
