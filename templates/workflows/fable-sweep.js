export const meta = {
  name: "fable-sweep",
  description: "Audit a codebase in parallel (2-27 agents). {task, areas, workers}",
  phases: [{ title: "Split" }, { title: "Find" }, { title: "Verify" }, { title: "Synthesize" }],
};

import { ask, MAX_REFUTERS } from "./shared/agents.js";
import { find, merge, verify } from "./shared/findings.js";
import { readCount, readInput } from "./shared/input.js";

const MAX_WORKERS = 20;

const input = readInput(["task", "areas", "workers"]);
const listed = input.areas ?? [];
if (!Array.isArray(listed) || listed.some((area) => typeof area !== "string" || !area.trim())) {
  throw new Error('"areas" must be a list of folders or topics, each as text.');
}
const workers = readCount(input, "workers", listed.length || 5, MAX_WORKERS);
const task = `<task>\n${input.task}\n</task>`;
log(`Up to ${workers + MAX_REFUTERS + 2} agents: a scout, ${workers} workers, a refuter per finding and a synthesis.`);

export default await run();

async function run() {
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
}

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
