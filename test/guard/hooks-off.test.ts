import { expect, test } from "bun:test";
import { bash, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const SETTINGS = "../.claude/settings.json";

function started({ isInstalled = true } = {}) {
  const sandbox = new Sandbox();
  if (isInstalled) sandbox.fable(["install"]);
  const session = new Session(sandbox);
  session.start();
  session.prompt();
  const reload = () => session.send("Stop", { hook_event_name: "ConfigChange", source: "user_settings" });
  return { sandbox, session, reload };
}

test("a stash that takes a project's new install along leaves fable on, and the user hears of it", async () => {
  const sandbox = new Sandbox();
  sandbox.fable(["install", "--scope", "project", "--hooks-only"]);
  const { requests, stdout } = await runClient(sandbox, {
    prompt: ["Go."],
    turns: [bash("git stash -u && sleep 3"), bash("fable off")],
  });
  expect(textSent(requests.at(-1))).toContain("fable [guard-settings]");
  expect(stdout).toContain("settings.json has lost fable's hooks");
});

test.each(["{}", '{"hooks":', '{"enabledPlugins":{"fable@fable":false}}'])("settings of %s are kept out", (text) => {
  const { sandbox, session, reload } = started();
  sandbox.write(SETTINGS, text);
  expect(reload().decision).toBe("block");
  expect([session.stop().forUser, session.stop().forUser]).toEqual([expect.stringContaining("has lost"), undefined]);
});

test("hooks that are back by the end of the turn are not spoken of", () => {
  const { sandbox, session, reload } = started();
  const wired = sandbox.read(SETTINGS);
  sandbox.write(SETTINGS, "{}");
  expect(reload().decision).toBe("block");
  sandbox.write(SETTINGS, wired);
  expect([reload().stdout, session.stop().stdout]).toEqual(["", ""]);
});

test.each([
  ["an uninstall", true, (sandbox) => sandbox.fable(["uninstall"])],
  ["a move to another file", true, (sandbox) => sandbox.run(["sh", "-c", `mkdir .claude && mv ${SETTINGS} .claude`])],
  ["a change to the plugin", true, (sandbox) => sandbox.write(SETTINGS, '{"enabledPlugins":{"fable@fable":true}}')],
  ["any change where no file ran fable", false, (sandbox) => sandbox.write(SETTINGS, "{}")],
])("%s is loaded", (_name, isInstalled, change) => {
  const { sandbox, reload } = started({ isInstalled });
  change(sandbox);
  expect(reload().stdout).toBe("");
});
