export interface TaskNotification {
  readonly taskId: string | undefined;
  readonly outputFile: string | undefined;
  /** `completed`, `failed` or `killed`. */
  readonly status: string | undefined;
  readonly exitCode: number | undefined;
}

/** The client reports finished background work as a prompt, and only this prefix tells it from the user's. */
export function isTaskNotification(prompt: string): boolean {
  return /^\s*<task-notification>/.test(prompt);
}

export function readTaskNotifications(prompt: string): TaskNotification[] {
  if (!isTaskNotification(prompt)) return [];
  return prompt
    .split("<task-notification>")
    .slice(1)
    .map((block) => {
      const field = (tag: string): string | undefined => new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(block)?.[1];
      const exitCode = /exit code (\d+)\)?$/.exec(field("summary") ?? "")?.[1];
      return {
        taskId: field("task-id"),
        outputFile: field("output-file"),
        status: field("status"),
        exitCode: exitCode === undefined ? undefined : Number(exitCode),
      };
    });
}
