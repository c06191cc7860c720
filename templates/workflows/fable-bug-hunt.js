export const meta = {
  name: "fable-bug-hunt",
  description: "Hunt bugs until none are new (3-29 agents). {scope, rounds}",
  phases: [{ title: "Find" }, { title: "Verify" }],
};

const MAX_ROUNDS = 6;
const MAX_REFUTERS = 20;
const SEVERITIES = ["high", "medium", "low"];
const LENSES = [
  ["input", "empty, huge, malformed or hostile input, boundaries, encodings and paths"],
  ["state", "ordering, races, stale caches, retries, and failures that are swallowed or leave work half done"],
  ["contracts", "callers and callees that disagree, misused libraries, and code that contradicts its docs or tests"],
];

// Installed agents have the bare name, and those of the plugin have its prefix.
const agentPrefixes = ["", "fable:"];
const input = readInput(["scope", "rounds"], "the whole project");
const maxRounds = readCount("rounds", 3, MAX_ROUNDS);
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
return { rounds, exhausted, notCovered, ...(await verify(merge(found), context)) };

function hunt([lens, focus], known) {
  const skip = known.length > 0 ? `\n\nThese are known, so look elsewhere:\n${JSON.stringify(known)}` : "";
  return find(`${context}\n\nFind real bugs of this kind: ${focus}.${skip}`, `round ${rounds}: ${lens}`);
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

/** Gives null, not an empty list, when the search did not happen. */
async function find(prompt, label) {
  const finding = {
    type: "object",
    properties: {
      location: { type: "string", description: "path:line, from the project's root" },
      claim: { type: "string", description: "One statement that can be tested, with the input or state that shows it" },
      severity: { type: "string", enum: SEVERITIES },
    },
    required: ["location", "claim", "severity"],
  };
  const schema = {
    type: "object",
    properties: { findings: { type: "array", items: finding } },
    required: ["findings"],
  };
  const answer = await ask("fable-critic", prompt, { label, phase: "Find", schema });
  return answer?.findings ?? null;
}

/** Worst first, one finding per location, with every distinct claim made about it. */
function merge(findings) {
  const worstFirst = [...findings].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const merged = new Map();
  for (const { location, severity, claim } of worstFirst) {
    if (!merged.has(location)) merged.set(location, { location, severity, claims: [] });
    const { claims } = merged.get(location);
    if (!claims.includes(claim)) claims.push(claim);
  }
  return [...merged.values()];
}

/** Puts a refuter on each finding up to the cap. The rest are reported as unverified, never dropped. */
async function verify(findings, context) {
  if (findings.length > MAX_REFUTERS) log(`Verifying the worst ${MAX_REFUTERS} of ${findings.length} findings.`);
  const votes = await parallel(
    findings.slice(0, MAX_REFUTERS).map((finding) => () => {
      const order = "Try to refute this finding. It holds only if you observe one of its claims to be true; say which.";
      return refute(`${context}\n\n${order}\n\n${JSON.stringify(finding)}`, `verify: ${finding.location}`);
    }),
  );
  const unchecked = { verdict: "unproven", evidence: "No refuter examined it." };
  const judged = findings.map((finding, index) => ({ ...finding, ...(votes[index] ?? unchecked) }));
  const having = (verdict) => judged.filter((finding) => finding.verdict === verdict);
  return { confirmed: having("holds"), unverified: having("unproven"), refuted: having("refuted") };
}
