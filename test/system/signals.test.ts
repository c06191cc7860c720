import { expect, test } from "bun:test";
import { FABLE, Sandbox } from "../support/sandbox.ts";

// The child sends the hang-up to the fable that started it.
const HANG_UP = ["--", "bash", "-c", "sleep 0.2; kill -HUP $PPID; sleep 0.5"];

test.skipIf(process.platform !== "linux").each([[["watchdog", "run"]], [["check"]]])(
  "a hang-up stops %j, except under nohup",
  (command) => {
    const sandbox = new Sandbox({ git: false });
    expect(sandbox.run([FABLE, ...command, ...HANG_UP]).exitCode).not.toBe(0);
    expect(sandbox.run(["nohup", FABLE, ...command, ...HANG_UP]).exitCode).toBe(0);
  },
);
