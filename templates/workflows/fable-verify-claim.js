export const meta = {
  name: "fable-verify-claim",
  description: "Try to refute a claim (3 agents). {claim, votes}",
  phases: [{ title: "Verify" }],
};

const LENSES = [
  ["experiment", "Test it directly: run the command, the code or the query that would show it to be false."],
  ["source", "Check it against the primary source: the code as it is now, the installed version, the current docs."],
  ["counterexample", "Look for one case within its scope where it fails: a boundary, another platform, a second run."],
  ["rival", "Look for another explanation of the same evidence, and run what tells the two apart."],
  ["measurement", "Test the evidence behind it. Could that check have failed? Did it run on the right thing?"],
];

// Installed agents have the bare name, and those of the plugin have its prefix.
const agentPrefixes = ["", "fable:"];
const input = readInput(["claim", "votes"]);
const votes = readCount("votes", 3, LENSES.length);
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
return { verdict, note, ballots };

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
