export const meta = {
  name: "fable-deep-plan",
  description: "Rival plans, judged and merged (7 agents). {task, planners}",
  phases: [{ title: "Plan" }, { title: "Judge" }, { title: "Synthesize" }],
};

import { ask } from "./shared/agents.js";
import { readCount, readInput } from "./shared/input.js";

const ANGLES = [
  ["smallest", "Make the smallest change that meets the whole goal."],
  ["safest", "Retire the largest risk first, and keep every step reversible."],
  ["structural", "Find the design that this code would have had if the goal had been known from the start."],
  ["user", "Start from what its user must see at the end, and work backwards."],
  ["reuse", "Build as much as possible from what the project and its dependencies already have."],
];
const LENSES = [
  ["feasibility", "Do the files, APIs and behaviour that each plan relies on exist?"],
  ["failure", "How does each plan fail halfway, and what does it break for present users?"],
  ["completeness", "Does each plan cover the whole task, and could its acceptance pass with the work undone?"],
];

const input = readInput(["task", "planners"]);
const planners = readCount(input, "planners", 3, ANGLES.length);
const task = `<task>\n${input.task}\n</task>`;
log(`Up to ${planners + LENSES.length + 1} agents: ${planners} planners, ${LENSES.length} judges and a synthesis.`);

export default await run();

async function run() {
  const drafts = await parallel(
    ANGLES.slice(0, planners).map(([angle, approach]) => async () => {
      const prompt = `${task}\n\nPlan this from one angle. ${approach}`;
      return { angle, plan: await ask("fable-planner", prompt, { label: `plan: ${angle}`, phase: "Plan" }) };
    }),
  );
  const plans = drafts.filter((draft) => draft?.plan).map((draft, index) => ({ id: "ABCDE"[index], ...draft }));
  if (plans.length === 0) return { status: "no plan was written", plan: null };

  const ballots = (await parallel(LENSES.map((lens, seat) => () => judge(plans, lens, seat)))).filter(Boolean);
  const votesFor = ({ id }) => ballots.filter(({ best }) => best === id).length;
  const tally = plans.map((plan) => ({ id: plan.id, angle: plan.angle, votes: votesFor(plan) }));
  if (tally.every(({ votes }) => votes === 0)) return { status: "no plan was endorsed", plan: null, plans, ballots };

  // A majority of those asked, not of those who answered.
  const winner = tally.find(({ votes }) => votes > LENSES.length / 2);
  const lead = winner
    ? `Build on plan ${winner.id}`
    : "No plan won a majority. Build on the one with the mildest faults";
  const plan = await ask(
    "fable-planner",
    `${task}

Write the final plan. ${lead}, and take from the others only what fits it. Resolve every problem that the judges
raised, or list it as an open risk.

${JSON.stringify({ plans, ballots })}`,
    { label: "synthesis", phase: "Synthesize" },
  );
  if (!plan) return { status: "synthesis failed", plan: null, plans, ballots };
  return { status: winner ? "agreed" : "contested", plan, tally, ballots };
}

async function judge(plans, [lens, question], seat) {
  // Judges favour what they read first, so each starts at a different plan.
  const rotated = plans.map((_, index) => plans[(index + seat) % plans.length]);
  const candidates = rotated.map(({ id, plan }) => `<plan id="${id}">\n${plan}\n</plan>`).join("\n\n");
  const schema = {
    type: "object",
    properties: {
      best: { type: "string", enum: [...plans.map(({ id }) => id), "none"] },
      problems: { type: "string", description: "How each plan fails, with evidence" },
    },
    required: ["best", "problems"],
  };
  const prompt = `${task}\n\nCheck these plans against the code and pick the best, or none. ${question}`;
  const ballot = await ask("fable-judge", `${prompt}\n\n${candidates}`, { label: lens, phase: "Judge", schema });
  return ballot && { lens, ...ballot };
}
