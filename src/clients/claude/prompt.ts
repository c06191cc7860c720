import type { EndedTask, EventDetails } from "../event.ts";
import { readOutputFile } from "./shell-result.ts";

const NOTIFICATION = "<task-notification>";

/** The client reports finished background work as a prompt, and only this prefix tells it from the user's. */
export function isTaskNotification(prompt: string): boolean {
  return prompt.trimStart().startsWith(NOTIFICATION);
}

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
  if (!isTaskNotification(prompt)) return { prompt, sender: "user", endedTasks: [] };
  return { prompt, sender: "task", endedTasks: prompt.split(NOTIFICATION).slice(1).map(endedTask) };
}
