// `bun run platforms` plays these on the other targets. Here they keep in step with the product.
import { afterAll, expect, test } from "bun:test";
import { startMachine } from "../../scripts/platforms/machines.ts";
import { faultIn, SCENARIOS } from "../../scripts/platforms/play.ts";
import { fits } from "../../scripts/platforms/scenario.ts";
import { hostTarget } from "../../scripts/release/targets.ts";
import { FABLE } from "../support/sandbox.ts";

const machine = startMachine(hostTarget());
afterAll(() => machine[Symbol.dispose]());

for (const scenario of SCENARIOS.filter((one) => fits(one, machine))) {
  test(scenario.name, () => expect(faultIn(scenario, machine, FABLE)).toBeUndefined());
}
