import { HeadlessClient } from "../../headless/client.ts";
import { Meter } from "../../headless/meter.ts";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { SECOND } from "../../system/clock.ts";
import { UsageError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { oneLine } from "../../system/wording.ts";
import type { Values } from "./arguments.ts";
import { JSON_FLAG } from "./command.ts";
import { openProject } from "./inputs.ts";
import { talk } from "./output.ts";

const DEFAULT_TIMEOUT_SECONDS = 3600;

/** What `run`, `relay` and `eval` have in common. */
export const SESSION_FLAGS = {
  model: { type: "string", valueHint: "MODEL", description: "The model that works (default: your own default)" },
  "max-cost": { type: "string", valueHint: "USD", number: {}, description: "Stop once this much is spent" },
  timeout: {
    type: "string",
    valueHint: "SECONDS",
    number: {},
    description: `Time for one session, or 0 for no limit (default ${DEFAULT_TIMEOUT_SECONDS})`,
  },
  json: JSON_FLAG,
} as const;

export const PROJECT_FLAGS = {
  check: {
    type: "string",
    multiple: true,
    valueHint: "COMMAND",
    description: "A command that must pass, or a declared check's name (default: all declared checks)",
  },
  cwd: { type: "string", valueHint: "DIR", description: "Work in this folder" },
} as const;

export const JUDGE_MODEL_FLAG = {
  type: "string",
  valueHint: "MODEL",
  description: "The model that judges (default: your own default)",
} as const;

export const CLAUDE_ARGUMENTS = {
  type: "positional",
  afterDashes: true,
  required: false,
  description: "Passed to Claude Code for the working sessions, such as --allowedTools",
} as const;

export function openClient(flags: Values<typeof SESSION_FLAGS>, claudeArguments: readonly string[]): HeadlessClient {
  const timeoutMs = (flags.timeout ?? DEFAULT_TIMEOUT_SECONDS) * SECOND;
  return new HeadlessClient(new Meter(talk.progress, flags["max-cost"]), claudeArguments, timeoutMs);
}

export function openProjectAt(cwd: string | undefined): Promise<{ project: Project; config: Config }> {
  if (cwd !== undefined && !isFolder(cwd)) throw new UsageError(`--cwd: ${oneLine(cwd)} is not a folder.`);
  return openProject(cwd);
}
