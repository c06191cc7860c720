import { join } from "node:path";
import { defineCommand } from "../src/cli/kit/command.ts";
import { print } from "../src/cli/kit/output.ts";
import { UsageError } from "../src/system/errors.ts";
import { CHECKOUT } from "./compile.ts";
import { RUNNABLE, startMachine } from "./platforms/machines.ts";
import { buildOn } from "./platforms/native-build.ts";
import { faultIn, SCENARIOS } from "./platforms/play.ts";
import { fits } from "./platforms/scenario.ts";
import { buildFor } from "./release/cross-compile.ts";
import { hostTarget, targetNamed } from "./release/targets.ts";
import { runScript } from "./run-script.ts";

const platforms = defineCommand({
  meta: {
    description: "Build for each target that this machine can run, and play the same scenarios on each.",
    examples: ["bun run platforms", "bun run platforms windows-x64 --only guard"],
  },
  args: {
    target: { type: "positional", description: `By default ${RUNNABLE.join(", ")}`, required: false, multiple: true },
    bytecode: { type: "boolean", description: "Build the fallback here, in place of native code on the target" },
    binary: { type: "string", valueHint: "PATH", description: "Build nothing, and run this binary" },
    only: { type: "string", valueHint: "TEXT", description: "Play only scenarios with this in their name" },
  },
  async run({ args }) {
    const chosen = SCENARIOS.filter(({ name }) => name.includes(args.only ?? ""));
    if (chosen.length === 0) throw new UsageError(`No scenario has "${args.only}" in its name.`);
    const count = { passed: 0, failed: 0 };
    for (const target of (args.target.length > 0 ? args.target : RUNNABLE).map(targetNamed)) {
      using machine = startMachine(target);
      print(`${target.name}, ${machine.description}`);
      const folder = join(CHECKOUT, "dist", "platforms", target.name);
      const isBuiltHere = args.bytecode || target === hostTarget();
      const binary =
        args.binary ??
        (await (isBuiltHere
          ? buildFor(target, folder, { bytecode: args.bytecode })
          : buildOn(machine, target, folder)));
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
