import { expect, test } from "bun:test";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { describeRound, roundSummary } from "../../src/rounds/summary.ts";
import { Sandbox } from "../support/sandbox.ts";
import { round } from "./round.ts";

const summaryOf = (sandbox) =>
  sandbox.within(async () => {
    const project = findProject(sandbox.project);
    return roundSummary(project, await loadConfig(project));
  });

test("the round at a glance", async () => {
  const { sandbox } = round("ROUTING: frugal\n- [x] 1. a\n- [ ] 2. Date filter\n", { ".fable/.pdca_enabled": "" });
  expect(describeRound(await summaryOf(sandbox))).toEqual([
    "active: 1 open card, 1 done, 0 deferred",
    "Current card: 2. Date filter",
    "Tier auto, routing frugal, mode full",
    "PDCA: goal tree not filled in, regression check missing or stale",
    "Closed without evidence or a reason: 1",
  ]);
});

test("a project without rounds has none", async () => {
  expect(await summaryOf(new Sandbox())).toBeUndefined();
});
