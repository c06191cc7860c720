export const meta = {
  name: "fable-class",
  description: "Attempt, refute and merge a hard task (13 agents). {task, finders, votes}",
  phases: [{ title: "Attempt" }, { title: "Verify" }, { title: "Synthesize" }],
};

const MAX_REFUTERS = 20;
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

// Installed agents have the bare name, and those of the plugin have its prefix.
const agentPrefixes = ["", "fable:"];
const input = readInput(["task", "finders", "votes"]);
const finders = readCount("finders", 3, ANGLES.length);
const votes = readCount("votes", 3, Math.min(LENSES.length, Math.floor(MAX_REFUTERS / finders)));
const task = `<task>\n${input.task}\n</task>`;
log(`Up to ${finders * (1 + votes) + 1} agents: ${finders} attempts, ${votes} refuters on each, and a synthesis.`);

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

// The client lets a workflow import nothing, so the helpers below are repeated in each script that needs them.

/** Takes an object, its JSON (a slash command passes only text), or text. The first field is also called `task`. */
function readInput(fields, fallback) {
  const [main] = fields;
  let given = args ?? {};
  if (typeof given === "string") {
    try {
      given = given.trim().startsWith("{") ? JSON.parse(given) : { [main]: given };
    } catch {
      given = { [main]: given };
    }
  }
  if (typeof given !== "object" || Array.isArray(given)) throw new Error(`Pass text, or an object with "${main}".`);
  const text = given[main] ?? given.task ?? "";
  for (const field of Object.keys(given).filter((name) => name !== "task" && !fields.includes(name))) {
    const problem = `Unknown field "${field}". The fields are: ${fields.join(", ")}.`;
    if (!text) throw new Error(problem);
    log(problem);
  }
  if (typeof text !== "string") throw new Error(`"${main}" must be text.`);
  if (!text.trim() && !fallback) throw new Error(`"${main}" is missing. Pass it as text, or in an object.`);
  return { ...given, [main]: text.trim() || fallback };
}

function readCount(name, fallback, most) {
  const given = input[name] ?? fallback;
  const count = typeof given === "string" ? Number(given) : given;
  if (!Number.isInteger(count) || count < 1) throw new Error(`"${name}" must be a whole number, 1 or more.`);
  if (count > most) log(`${name}: ${count} is above the limit; using ${most}.`);
  return Math.min(count, most);
}

/** Gives null for an agent that failed or said nothing. */
async function ask(role, prompt, options) {
  // A script that was copied without fable's agents ends up with the default one.
  for (const prefix of [...agentPrefixes, undefined]) {
    try {
      const agentType = prefix === undefined ? undefined : prefix + role;
      const answer = await agent(`${prompt}\n\nChange no file in the project.`, { ...options, agentType });
      return typeof answer === "string" ? answer.trim() || null : answer;
    } catch (error) {
      if (!/agent type .* not found/.test(error.message)) {
        log(`${options.label} failed: ${error.message}`);
        break;
      }
      // The client counts each miss as a failed agent, so later calls start with the other name.
      if (prefix === agentPrefixes[0]) agentPrefixes.reverse();
    }
  }
  return null;
}

/** One refuter's vote. Without an answer, or without evidence, it is "unproven". */
async function refute(prompt, label) {
  const schema = {
    type: "object",
    properties: {
      verdict: { type: "string", enum: ["holds", "refuted", "unproven"] },
      evidence: { type: "string", description: "What you ran and saw, and every problem that you found" },
    },
    required: ["verdict", "evidence"],
  };
  const vote = await ask("fable-verifier", prompt, { label, phase: "Verify", schema });
  if (!vote?.evidence?.trim()) return { verdict: "unproven", evidence: "The refuter gave no evidence." };
  return { verdict: vote.verdict, evidence: vote.evidence };
}
