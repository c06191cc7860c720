import { join } from "node:path";
import { defineCommand } from "../src/cli/kit/command.ts";
import { print } from "../src/cli/kit/output.ts";
import { UsageError } from "../src/system/errors.ts";
import { CHECKOUT } from "./compile.ts";
import { RUNNABLE, startMachine } from "./platforms/machines.ts";
import { faultIn, SCENARIOS } from "./platforms/play.ts";
import { fits } from "./platforms/scenario.ts";
import { buildFor } from "./release/cross-compile.ts";
import { targetNamed } from "./release/targets.ts";
import { runScript } from "./run-script.ts";

const platforms = defineCommand({
  summary: "Build for each target that this machine can run, and play the same scenarios on each.",
  operands: [{ name: "TARGET", description: `By default ${RUNNABLE.join(", ")}`, optional: true, many: true }],
  flags: { only: { type: "string", value: "TEXT", description: "Play only scenarios with this in their name" } },
  examples: ["bun run platforms", "bun run platforms windows-x64 --only guard"],
  async run({ operands, flags }) {
    const chosen = SCENARIOS.filter(({ name }) => name.includes(flags.only ?? ""));
    if (chosen.length === 0) throw new UsageError(`No scenario has "${flags.only}" in its name.`);
    const count = { passed: 0, failed: 0 };
    for (const target of (operands.length > 0 ? operands : RUNNABLE).map(targetNamed)) {
      using machine = startMachine(target);
      print(`${target.name}, ${machine.description}`);
      const binary = await buildFor(target, join(CHECKOUT, "dist", "platforms", target.name));
      for (const scenario of chosen) {
        if (!fits(scenario, machine)) {
          print(`  skip  ${scenario.name} (needs ${scenario.needs})`);
          continue;
        }
        const fault = faultIn(scenario, machine, binary);
        count[fault === undefined ? "passed" : "failed"]++;
        print(fault === undefined ? `  ok    ${scenario.name}` : `  FAIL  ${scenario.name}\n${fault}`);
      }
    }
    print(`${count.passed} passed, ${count.failed} failed`);
    return count.failed > 0 ? 1 : 0;
  },
});

await runScript("platforms", platforms);
