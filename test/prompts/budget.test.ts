import { describe, expect, test } from "bun:test";
import { runClient } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { AGENTS, DOCTRINE, SKILLS, WORKFLOWS } from "./catalog.ts";

const BUDGET = 6000;
const asSent = (text: string) => JSON.stringify(text.trim()).slice(1, -1);

async function firstRequest(sandbox: Sandbox) {
  return JSON.stringify((await runClient(sandbox, { prompt: "Hello." })).requests[0]);
}

describe.each([["install"], ["install --style"]])("after fable %s", (command) => {
  test(`a request grows by at most ${BUDGET} characters, with the doctrine once and no body`, async () => {
    const sandbox = new Sandbox();
    const before = await firstRequest(sandbox);
    expect(sandbox.fable(command.split(" ")).exitCode).toBe(0);
    const after = await firstRequest(sandbox);

    console.info(`fable ${command} adds ${after.length - before.length} characters to a request.`);
    expect(after.length - before.length).toBeLessThanOrEqual(BUDGET);
    expect(after.split(asSent(DOCTRINE))).toHaveLength(2);
    for (const { name } of WORKFLOWS) expect(after).toContain(`- ${name}: `);
    for (const { name, fields, body } of [...SKILLS, ...AGENTS]) {
      expect(after).toContain(asSent(`- ${name}: ${fields.description}`));
      expect(after).not.toContain(asSent(body));
    }
  });
});
