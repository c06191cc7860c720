export const meta = {
  name: "fable-bug-hunt",
  description: "Hunt bugs until none are new (3-29 agents). {scope, rounds}",
  phases: [{ title: "Find" }, { title: "Verify" }],
};

import { MAX_REFUTERS } from "./shared/agents.js";
import { find, merge, verify } from "./shared/findings.js";
import { readCount, readInput } from "./shared/input.js";

const MAX_ROUNDS = 6;
const LENSES = [
  ["input", "empty, huge, malformed or hostile input, boundaries, encodings and paths"],
  ["state", "ordering, races, stale caches, retries, and failures that are swallowed or leave work half done"],
  ["contracts", "callers and callees that disagree, misused libraries, and code that contradicts its docs or tests"],
];

const input = readInput(["scope", "rounds"], "the whole project");
const maxRounds = readCount(input, "rounds", 3, MAX_ROUNDS);
const context = `The scope of this bug hunt:\n<scope>\n${input.scope}\n</scope>`;
log(`Up to ${maxRounds * LENSES.length + MAX_REFUTERS} agents: ${LENSES.length} hunters a round, a refuter per bug.`);

const found = [];
const notCovered = [];
let rounds = 0;
let exhausted = false;
while (rounds < maxRounds && !exhausted) {
  rounds += 1;
  const known = merge(found);
  const reports = await parallel(LENSES.map((lens) => () => hunt(lens, known)));
  const silent = LENSES.filter((_, index) => !reports[index]);
  notCovered.push(...silent.map(([lens]) => `${lens}, round ${rounds}`));
  if (silent.length === LENSES.length) break;
  found.push(...reports.filter(Boolean).flat());
  // A hunter that failed has not shown that there is nothing left.
  exhausted = silent.length === 0 && merge(found).length === known.length;
}
export default { rounds, exhausted, notCovered, ...(await verify(merge(found), context)) };

function hunt([lens, focus], known) {
  const skip = known.length > 0 ? `\n\nThese are known, so look elsewhere:\n${JSON.stringify(known)}` : "";
  return find(`${context}\n\nFind real bugs of this kind: ${focus}.${skip}`, `round ${rounds}: ${lens}`);
}
