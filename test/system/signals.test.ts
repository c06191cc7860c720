import { expect, test } from "bun:test";
import { FABLE, Sandbox } from "../support/sandbox.ts";

// The child sends the hang-up to the fable that started it.
const hangUp = (seconds) => ["--", "bash", "-c", `sleep 0.2; kill -HUP $PPID; sleep ${seconds}`];

test.skipIf(process.platform !== "linux").each([[["watchdog", "run"]], [["check"]]])(
  "a hang-up stops %j, except under nohup",
  (command) => {
    const sandbox = new Sandbox({ git: false });
    expect(sandbox.run([FABLE, ...command, ...hangUp(40)]).exitCode).not.toBe(0);
    expect(sandbox.run(["nohup", FABLE, ...command, ...hangUp(0.5)]).exitCode).toBe(0);
  },
);
