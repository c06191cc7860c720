export const meta = {
  name: "fable-sweep",
  description: "Audit a codebase in parallel (2-27 agents). {task, areas, workers}",
  phases: [{ title: "Split" }, { title: "Find" }, { title: "Verify" }, { title: "Synthesize" }],
};

const MAX_WORKERS = 20;
const MAX_REFUTERS = 20;
const SEVERITIES = ["high", "medium", "low"];

// Installed agents have the bare name, and those of the plugin have its prefix.
const agentPrefixes = ["", "fable:"];
const input = readInput(["task", "areas", "workers"]);
const listed = input.areas ?? [];
if (!Array.isArray(listed) || listed.some((area) => typeof area !== "string" || !area.trim())) {
  throw new Error('"areas" must be a list of folders or topics, each as text.');
}
const workers = readCount("workers", listed.length || 5, MAX_WORKERS);
const task = `<task>\n${input.task}\n</task>`;
log(`Up to ${workers + MAX_REFUTERS + 2} agents: a scout, ${workers} workers, a refuter per finding and a synthesis.`);

const areas = listed.length > 0 ? listed : await split();
const reports = await parallel(
  areas.slice(0, workers).map((area) => () => {
    const prompt = `${task}

Cover all of this area, and nothing outside it: ${area}
Rate each finding by how much the answer depends on it.`;
    return find(prompt, `sweep: ${area}`);
  }),
);
const notCovered = areas.filter((_, index) => !reports[index]);
const result = { notCovered, ...(await verify(merge(reports.filter(Boolean).flat()), task)) };
if (result.confirmed.length === 0) return { summary: null, ...result };

const summary = await ask(
  "fable-planner",
  `${task}

Answer this from the sweep below. Rest the answer on the confirmed findings, group those with one cause, and say what
is unverified or was not covered.

${JSON.stringify(result)}`,
  { label: "synthesis", phase: "Synthesize" },
);
return { summary, ...result };

async function split() {
  const schema = {
    type: "object",
    properties: { areas: { type: "array", items: { type: "string" } } },
    required: ["areas"],
  };
  const prompt = `${task}

Do not do this task. Divide what it touches into at most ${workers} areas that cover it all without overlap, and name
each by its paths. Use fewer if it is small.`;
  const answer = await ask("fable-explorer", prompt, { label: "scout", phase: "Split", schema });
  if (answer?.areas?.length > 0) return answer.areas;
  log("The scout named no areas, so one worker takes the whole project.");
  return ["the whole project"];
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
