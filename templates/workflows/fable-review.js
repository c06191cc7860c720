export const meta = {
  name: "fable-review",
  description: "Review a diff and test each finding (5-25 agents). {target}",
  phases: [{ title: "Find" }, { title: "Verify" }],
};

import { MAX_REFUTERS } from "./shared/agents.js";
import { find, merge, verify } from "./shared/findings.js";
import { readInput } from "./shared/input.js";

const DIMENSIONS = [
  ["correctness", "wrong results, boundaries, and callers that the change breaks"],
  ["failure", "swallowed errors, half-finished writes, races and leaked resources"],
  ["security", "untrusted input, missing authorisation and exposed secrets"],
  ["tests", "tests that were weakened or cannot fail, and changed behaviour that no test reaches"],
  ["completeness", "stubs, dropped requirements, and docs, config or stored data that no longer match the code"],
];

const input = readInput(["target"], "all uncommitted work, and this branch's commits since the default branch");
const context = `The change under review:\n<target>\n${input.target}\n</target>`;
log(`${DIMENSIONS.length} reviewers, then a refuter per finding: up to ${DIMENSIONS.length + MAX_REFUTERS} agents.`);

const reports = await parallel(
  DIMENSIONS.map(([dimension, focus]) => () => {
    const prompt = `${context}\n\nRead it with the code around it. Report only these, where it is the cause: ${focus}.`;
    return find(prompt, `review: ${dimension}`);
  }),
);
const notCovered = DIMENSIONS.filter((_, index) => !reports[index]).map(([dimension]) => dimension);
export default { notCovered, ...(await verify(merge(reports.filter(Boolean).flat()), context)) };
