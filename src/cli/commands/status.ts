import { workTree } from "../../checks/receipts/receipt.ts";
import { type CheckState, checkStates } from "../../checks/receipts/states.ts";
import { type Reason, type Unchecked, uncheckedIn } from "../../gate/unchecked.ts";
import { describeUntrusted } from "../../hooks/config-notice.ts";
import { describeSwitches } from "../../project/state/switches.ts";
import { describeRound, roundSummary } from "../../rounds/summary.ts";
import { now, roughDuration } from "../../system/clock.ts";
import { listed, oneLine } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const COLOURS = { fresh: paint.good, stale: paint.warn, failed: paint.bad, "never run": paint.dim };

function checkJson({ name, command, state, receipt, changed }: CheckState): object {
  const ranAt = receipt ? new Date(receipt.at).toISOString() : null;
  return { name: name ?? null, command, state, ranAt, line: receipt?.line ?? null, changed };
}

function checkRow({ name, command, state, receipt, changed }: CheckState): string[] {
  const detail = [
    ...(receipt && state !== "stale" ? [oneLine(receipt.line, 100)] : []),
    ...(changed.length > 0 ? [`changed since: ${listed(changed)}`] : []),
  ];
  const age = receipt ? `${roughDuration(now() - receipt.at)} ago` : "";
  const label = name === undefined ? oneLine(command, 50) : `${oneLine(name, 30)} (${oneLine(command, 40)})`;
  return [label, COLOURS[state](state), age, detail.join("; ")];
}

const UNCHECKED: Readonly<Record<Reason, string>> = {
  "not tried": "not tried",
  tried: "tried, with no pass to show",
  "not logic": "no change of logic",
};

function uncheckedLines(files: readonly Unchecked[]): string[] {
  const rows = [...Map.groupBy(files, ({ reason }) => reason)].map(([reason, each]) => [
    `  ${UNCHECKED[reason]}`,
    oneLine(listed(each.map(({ path }) => path)), 400),
  ]);
  return ["", "Changed by an agent, and no check has passed since:", columns(rows)];
}

export default defineCommand({
  meta: {
    description: "Show where the checks and the round stand",
    details:
      "A check is fresh if it passed on the code as it stands, stale if its logic has changed since, failed, or never run. Checks that were run without being declared follow the declared ones, and then the files that the done gate let through without a pass. It runs nothing and exits 0.",
    examples: ["fable status", "fable status --json"],
  },
  args: { json: JSON_FLAG },
  async run({ args }) {
    const { project, config } = await openProject();
    for (const [key, names] of Object.entries({
      require: config.gate.require,
      paths: Object.keys(config.gate.paths),
    })) {
      const undeclared = names.filter((name) => !Object.hasOwn(config.checks, name));
      if (undeclared.length > 0) talk.warn(`gate.${key} names checks that are not declared: ${listed(undeclared)}.`);
    }
    for (const notice of [describeSwitches(config.off), describeUntrusted(config)]) if (notice) talk.warn(notice);
    const checks = checkStates(project, config);
    const unchecked = uncheckedIn(workTree(project));
    const round = roundSummary(project, config);
    if (args.json) {
      printJson({ root: project.root, checks: checks.map(checkJson), unchecked, round: round ?? null });
      return 0;
    }
    print(
      checks.length > 0
        ? columns(checks.map(checkRow))
        : "No checks are declared or have been run. `fable init` detects them.",
    );
    if (unchecked.length > 0) print(uncheckedLines(unchecked).join("\n"));
    if (round) print(["", ...describeRound(round)].join("\n"));
    return 0;
  },
});
