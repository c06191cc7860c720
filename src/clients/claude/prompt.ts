import type { EndedTask, EventDetails } from "../event.ts";
import { readOutputFile } from "./shell-result.ts";

// Only these openings tell finished background work, and a subagent's message, from what the user typed.
const NOTIFICATION = "<task-notification>";
const AGENT_MESSAGE = "<agent-message ";

function endedTask(block: string): EndedTask {
  const field = (tag: string): string | undefined => new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(block)?.[1];
  const status = field("status");
  const code = /exit code (\d+)\)?$/.exec(field("summary") ?? "")?.[1];
  return {
    id: field("task-id"),
    ending: status === "completed" || status === "failed" ? "exited" : "interrupted",
    exitCode: code === undefined ? (status === "completed" ? 0 : 1) : Number(code),
    output: () => readOutputFile(field("output-file")) ?? "",
  };
}

export function readPrompt(prompt: string): EventDetails["UserPromptSubmit"] {
  const opening = prompt.trimStart();
  if (opening.startsWith(AGENT_MESSAGE)) return { prompt, sender: "agent", endedTasks: [] };
  if (!opening.startsWith(NOTIFICATION)) return { prompt, sender: "user", endedTasks: [] };
  return { prompt, sender: "task", endedTasks: prompt.split(NOTIFICATION).slice(1).map(endedTask) };
}
