import type { HookEvent } from "../clients/event.ts";
import type { Finding, Handlers, RuleContext } from "../project/rule.ts";
import { advise } from "../project/verdict.ts";
import { describeStall, inspectJobs, type Job } from "./stalls.ts";

const MOST_LISTED = 10;

async function tellNewStalls(event: HookEvent, { config, journal }: RuleContext): Promise<Finding> {
  const isNews = ({ path, at }: Job): boolean => {
    const toAnyone = journal.firstTime(`stall ${path} ${at}`);
    // A subagent that heard of it first may be gone before it tells the main thread.
    return event.agentId ? toAnyone : journal.firstTime(`stall ${path} ${at} main`);
  };
  const jobs = await inspectJobs(event.sessionId, config.watchdog);
  const stalls = jobs.filter((job) => job.state === "stalled" && isNews(job));
  if (stalls.length === 0) return undefined;
  const lines = stalls.slice(0, MOST_LISTED).map(describeStall);
  if (stalls.length > MOST_LISTED)
    lines.push(`${stalls.length - MOST_LISTED} more: \`fable watchdog check\` lists them.`);
  lines.push("Do not wait on it blindly: read its output, then restart it from its last step or report it as stuck.");
  return advise(lines.join("\n"));
}

export default { PostToolUse: tellNewStalls, PostToolUseFailure: tellNewStalls } satisfies Handlers;
