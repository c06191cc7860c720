export const MAX_REFUTERS = 20;

// Installed agents have the bare name, and those of the plugin have its prefix.
const agentPrefixes = ["", "fable:"];

/** Gives null for an agent that failed or said nothing. */
export async function ask(role, prompt, options) {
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
export async function refute(prompt, label) {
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
