import { dirname, join, resolve } from "node:path";
import { hookItems } from "../clients/claude/setup.ts";
import type { Settings } from "../clients/settings-file.ts";
import { hookRegistrations } from "../hooks/registrations.ts";
import { Failure } from "../system/errors.ts";
import { readTextFile, statOf } from "../system/files.ts";
import { selfInvocation } from "../system/self.ts";
import { isRecord, parseJson } from "../system/shape.ts";

export function findProgram(): string {
  const found = Bun.which("claude", { PATH: process.env.PATH ?? "" });
  if (!found)
    throw new Failure("Claude Code was not found: there is no `claude` on PATH. Install it and log in first.");
  // npm's shim on Windows is a batch file, through which arguments cannot pass safely.
  const behindShim = join(dirname(found), "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe");
  return /\.(cmd|bat)$/i.test(found) && statOf(behindShim) ? behindShim : resolve(found);
}

function readSettings(given: string): Settings {
  const settings = parseJson(given.trimStart().startsWith("{") ? given : (readTextFile(given)?.text ?? ""));
  if (isRecord(settings)) return settings;
  throw new Failure("Claude Code's --settings must be a JSON object, or a file that holds one.");
}

/** The client heeds only its last `--settings`, so the user's is taken out here and merged with ours. */
export function splitOffSettings(args: readonly string[]): { args: string[]; settings: Settings } {
  const words = args.flatMap((word) => (word.startsWith("--settings=") ? word.split(/=(.*)/s, 2) : [word]));
  const at = words.lastIndexOf("--settings");
  if (at < 0) return { args: words, settings: {} };
  return { args: words.toSpliced(at, 2), settings: readSettings(words[at + 1] ?? "") };
}

function withAdded(section: unknown, additions: readonly (readonly [key: string, item: unknown])[]): Settings {
  const merged = { ...(isRecord(section) ? section : {}) };
  for (const [key, item] of additions) merged[key] = [merged[key] ?? [], item].flat();
  return merged;
}

export interface Permissions {
  readonly allow?: readonly string[];
  readonly deny?: readonly string[];
}

/** Settings for one session. The client adds them to the user's own; a hook that is also installed speaks once. */
export function sessionSettings(fromUser: Settings, permissions: Permissions, withHooks: boolean): Settings {
  const hooks = hookItems(selfInvocation(), withHooks ? hookRegistrations() : []);
  return {
    ...fromUser,
    hooks: withAdded(fromUser.hooks, hooks),
    permissions: withAdded(fromUser.permissions, Object.entries(permissions)),
  };
}
