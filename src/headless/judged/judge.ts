import { readAsset } from "../../system/self.ts";
import { listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { fairShare } from "../../system/wording.ts";
import { type CheckResult, describeResults } from "../checks.ts";
import type { HeadlessClient, SessionRequest, SessionResult } from "../client.ts";
import { paragraphs, quoted } from "../client.ts";

/** Work whose checks have passed. */
export interface Candidate {
  readonly number: number;
  /** Where its files are. */
  readonly folder: string;
  readonly patch: Buffer;
  readonly results: readonly CheckResult[];
}

interface Judgement {
  /** `none` is a verdict that is missing or malformed. */
  readonly verdict: "pass" | "fail" | "none";
  readonly winner: number | undefined;
  readonly findings: readonly string[];
  readonly session: SessionResult;
}

const DIFF_CHARACTERS = 200_000;
const LEAST_PER_FILE = 400;

const answer = object({ verdict: oneOf("pass", "fail"), findings: listOf(text), winner: optional(number) });

function outputSchema(candidates: readonly Candidate[]): object {
  const winner = {
    type: "integer",
    enum: [...candidates.map((candidate) => candidate.number), 0],
    description: "The number of the best candidate that meets the task, or 0 if none does",
  };
  const properties = {
    verdict: {
      type: "string",
      enum: ["pass", "fail"],
      description: "pass only if every requirement is shown to be met",
    },
    findings: {
      type: "array",
      items: { type: "string" },
      description: "What is wrong, where, and what would settle it",
    },
    ...(candidates.length > 1 && { winner }),
  };
  return { type: "object", properties, required: Object.keys(properties) };
}

/** Leaves fewer than `most` characters, the note included. */
function cut(part: string, most: number, note: string): string {
  const ending = `\n(${note})\n`;
  return part.length > most ? part.slice(0, most - ending.length - 1).toWellFormed() + ending : part;
}

/** Too long a diff is cut file by file, so that one generated file cannot push the others out of sight. */
export function readableDiff(patch: Buffer, limit: number): string {
  const files = patch
    .toString()
    .split(/^(?=diff --git )/m)
    .map((file) => file.replace(/^GIT binary patch\n[\s\S]*/m, "(binary content)\n"));
  if (files.join("").length <= limit) return files.join("") || "(no file has changed)";
  const lengths = files.map(({ length }) => length);
  const share = Math.max(LEAST_PER_FILE, fairShare(lengths, limit));
  const shortened = files.map((file) => cut(file, share, "cut short: read the file itself"));
  return cut(shortened.join(""), 2 * limit, `cut short: ${files.length} files have changed in all`);
}

function present(candidate: Candidate, among: number): string {
  return paragraphs(
    `${among > 1 ? `# Candidate ${candidate.number}` : "# The work"}\nIts files are in ${candidate.folder}`,
    quoted("diff", readableDiff(candidate.patch, DIFF_CHARACTERS / among)),
    candidate.results.length === 0
      ? "No check was declared, so nothing has been run."
      : `Receipts of the checks, which fable ran itself on this code:\n${describeResults(candidate.results)}`,
  );
}

/** Asks a fresh, read-only session. It gets the task, the diffs and the receipts, and not the author's own account. */
export async function judge(
  client: HeadlessClient,
  request: Pick<SessionRequest, "stage" | "cwd" | "model" | "permissions"> & { readonly task: string },
  candidates: readonly Candidate[],
): Promise<Judgement> {
  const session = await client.session({
    ...request,
    role: "judge",
    systemPrompt: readAsset("agents/fable-judge.md").replace(/^---[\s\S]*?\n---\s*/, ""),
    outputSchema: outputSchema(candidates),
    material: paragraphs(
      `# The task\n${quoted("task", request.task)}`,
      ...candidates.map((candidate) => present(candidate, candidates.length)),
    ),
    instruction:
      candidates.length > 1
        ? "Judge these candidates against the task, and pick the best that meets it. In each finding, name its candidate."
        : "Judge this work against the task, and give your verdict through the output schema.",
  });
  const given = session.structured;
  const none = { verdict: "none", winner: undefined, findings: [], session } as const;
  if (session.ending !== "completed" || !answer.fits(given)) return none;
  if (given.verdict === "fail") return { ...none, verdict: "fail", findings: given.findings };
  const winner = candidates.length > 1 ? candidates.find(({ number }) => number === given.winner) : candidates[0];
  return winner ? { verdict: "pass", winner: winner.number, findings: given.findings, session } : none;
}
