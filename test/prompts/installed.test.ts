import { expect, test } from "bun:test";
import { CLAUDE, clientEnvironment, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startScriptedApi } from "../support/scripted-api.ts";
import { AGENTS, SKILLS } from "./catalog.ts";

function installed(...flags: string[]) {
  const sandbox = new Sandbox();
  expect(sandbox.fable(["install", ...flags]).exitCode).toBe(0);
  return sandbox;
}

async function validate(sandbox: Sandbox, folder: string) {
  const api = startScriptedApi({});
  const env = clientEnvironment(sandbox, api.url);
  return await sandbox.start([CLAUDE, "plugin", "validate", "--strict", folder], { env }).done.finally(api.stop);
}

test.each([
  ["--scope user", "../.claude"],
  ["--scope project --style", ".claude"],
])("the client's strict validation passes after install %s", async (flags, folder) => {
  const sandbox = installed(...flags.split(" "));
  expect(await validate(sandbox, sandbox.path(folder))).toMatchObject({ exitCode: 0 });

  sandbox.write(`${folder}/skills/fable-verify/SKILL.md`, "No frontmatter.\n");
  expect(await validate(sandbox, sandbox.path(folder))).toMatchObject({ exitCode: 1 });
});

test("each skill's body reaches the model whole when it is used", async () => {
  const { requests } = await runClient(installed(), {
    args: ["--allowedTools", "Skill"],
    turns: SKILLS.map(({ name }) => ({ tool: "Skill", input: { skill: name } })),
  });
  for (const { body } of SKILLS) expect(textSent(requests.at(-1))).toContain(body.trim());
});

test("each agent starts with its prompt, its model and no tool beyond its list", async () => {
  const { requests, all } = await runClient(installed(), {
    turns: AGENTS.map(({ name }) => ({
      tool: "Agent",
      input: { subagent_type: name, description: name, prompt: "Look around.", run_in_background: false },
    })),
  });
  const started = all.filter(({ kind }) => kind === "subagent").map(({ body }) => body);
  for (const { fields, body } of AGENTS) {
    const request = started.find(({ system }) => system.some(({ text }) => text.includes(body.trim())));
    expect(request.model).toContain(fields.model === "inherit" ? requests[0].model : fields.model);
    expect(fields.tools.split(", ")).toEqual(expect.arrayContaining(request.tools.map(({ name }) => name)));
  }
});
