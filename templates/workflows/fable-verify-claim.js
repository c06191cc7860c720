export const meta = {
  name: "fable-verify-claim",
  description: "Try to refute a claim (3 agents). {claim, votes}",
  phases: [{ title: "Verify" }],
};

import { refute } from "./shared/agents.js";
import { readCount, readInput } from "./shared/input.js";

const LENSES = [
  ["experiment", "Test it directly: run the command, the code or the query that would show it to be false."],
  ["source", "Check it against the primary source: the code as it is now, the installed version, the current docs."],
  ["counterexample", "Look for one case within its scope where it fails: a boundary, another platform, a second run."],
  ["rival", "Look for another explanation of the same evidence, and run what tells the two apart."],
  ["measurement", "Test the evidence behind it. Could that check have failed? Did it run on the right thing?"],
];

const input = readInput(["claim", "votes"]);
const votes = readCount(input, "votes", 3, LENSES.length);
log(`${votes} agents, each with its own lens.`);

const ballots = await parallel(
  LENSES.slice(0, votes).map(([lens, attack]) => async () => ({
    lens,
    ...(await refute(`Try to refute this claim. ${attack}\n\n<claim>\n${input.claim}\n</claim>`, lens)),
  })),
);

const count = (verdict) => ballots.filter((ballot) => ballot?.verdict === verdict).length;
// A majority of those asked, not of those who answered.
const verdict = ["holds", "refuted"].find((side) => count(side) > votes / 2) ?? "unproven";
const outvoted = verdict !== "refuted" && count("refuted") > 0;
const note = outvoted ? "A minority refuted it. One real counterexample outweighs the vote: reproduce it." : undefined;
export default { verdict, note, ballots };
