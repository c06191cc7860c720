import { ask, MAX_REFUTERS, refute } from "./agents.js";

const SEVERITIES = ["high", "medium", "low"];

/** Gives null, not an empty list, when the search did not happen. */
export async function find(prompt, label) {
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
export function merge(findings) {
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
export async function verify(findings, context) {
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
