export const meta = {
  name: "fable-class",
  description: "Attempt, refute and merge a hard task (13 agents). {task, finders, votes}",
  phases: [{ title: "Attempt" }, { title: "Verify" }, { title: "Synthesize" }],
};

import { ask, MAX_REFUTERS, refute } from "./shared/agents.js";
import { readCount, readInput } from "./shared/input.js";

const ANGLES = [
  ["simplest", "Find the least that fully solves it."],
  ["risk", "Start from the worst way it could fail, and design that out."],
  ["user", "Start from what its user must see at the end, and work backwards."],
  ["first principles", "Set the usual solution aside and derive one from the constraints."],
  ["prior art", "Find where this project or a dependency already solves something like it, and adapt that."],
  ["upkeep", "Choose what will be easiest to test, change and remove a year from now."],
];
const LENSES = [
  ["correctness", "Find an input or a state for which it gives the wrong result."],
  ["security", "Find how it could be abused, leak something or lose data."],
  ["end to end", "Follow it from the real entry point to the result. Find the missing step or the unmet requirement."],
  ["assumptions", "Check each file, API and fact that it relies on against the source."],
  ["load", "Find where it breaks with large input, concurrent use or a failure halfway."],
];

const input = readInput(["task", "finders", "votes"]);
const finders = readCount(input, "finders", 3, ANGLES.length);
const votes = readCount(input, "votes", 3, Math.min(LENSES.length, Math.floor(MAX_REFUTERS / finders)));
const task = `<task>\n${input.task}\n</task>`;
log(`Up to ${finders * (1 + votes) + 1} agents: ${finders} attempts, ${votes} refuters on each, and a synthesis.`);

export default await run();

async function run() {
  const results = await pipeline(ANGLES.slice(0, finders), attempt, challenge);
  const attempts = results.map((result, index) => result ?? { angle: ANGLES[index][0], survived: false, ballots: [] });
  const survivors = attempts.filter(({ survived }) => survived);
  const tally = attempts.map(({ angle, survived, ballots }) => ({ angle, survived, ballots }));
  if (survivors.length === 0) return { status: "no attempt held", answer: null, attempts: tally };

  const answer = await ask(
    "fable-planner",
    `${task}

These attempts survived review. Build the final answer on the strongest, and take from the others only what improves it.
Go through every problem in their ballots: fix it, or show why it is not one. List any that remain open.

${JSON.stringify(survivors)}`,
    { label: "synthesis", phase: "Synthesize" },
  );
  if (!answer) return { status: "synthesis failed", answer: null, attempts };
  return { status: "held", note: "No file was changed. Check the answer after applying it.", answer, attempts: tally };
}

async function attempt([angle, approach]) {
  const prompt = `${task}\n\nSolve this from one angle. ${approach} Give the whole solution, with any code as a diff.`;
  return { angle, solution: await ask("fable-planner", prompt, { label: `attempt: ${angle}`, phase: "Attempt" }) };
}

async function challenge({ angle, solution }) {
  if (!solution) return null;
  const ballots = await parallel(
    LENSES.slice(0, votes).map(([lens, attack]) => async () => {
      const prompt = `${task}

Try to refute that this proposal solves the task. ${attack}
It has not been applied: try any code in a temporary copy.

<proposal>
${solution}
</proposal>`;
      return { lens, ...(await refute(prompt, `${angle}: ${lens}`)) };
    }),
  );
  // A majority of those asked, not of those who answered.
  const survived = ballots.filter((ballot) => ballot?.verdict === "holds").length > votes / 2;
  return { angle, solution, survived, ballots };
}
