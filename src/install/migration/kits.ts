// What each of the five script kits that fable replaces leaves in a Claude Code set-up.
import { join } from "node:path";
import type { Site } from "../site.ts";

export interface Kit {
  readonly name: string;
  /** Matches the script in a hook's command line, spelled with forward slashes. */
  readonly script: RegExp;
  readonly plugin?: string;
  readonly outputStyle?: string;
  /** Its files in a `.claude` folder that have the name of one of ours. */
  readonly clashes?: readonly string[];
  /** Set if those files are of use without its hooks. */
  readonly worksUnhooked?: true;
  /** The lines around the block that it adds to CLAUDE.md. */
  readonly memoryMarkers?: readonly [opener: string, closer: string];
}

/** A whole file name, so that `my-verify-gate.sh` is not taken for `verify-gate.sh`. */
function script(...patterns: string[]): RegExp {
  return new RegExp(`(?:^|[/\\s"'])(${patterns.join("|")})(?=$|[\\s"';&|)])`, "i");
}

export const KITS: readonly Kit[] = [
  {
    name: "fable-mode",
    script: script(
      "hooks/fable_(?:profile_inject|spawn_guard|fail_streak|close_guard|evidence_log|watchdog_monitor)\\.py",
      "hooks/fable_\\w*(?:pdca|plan_gate|check_gate)\\w*\\.py",
      "fable-mode/hooks/\\w+\\.py",
    ),
  },
  {
    name: "fable-process",
    script: script("(?:verify-gate|session-start-index|session-log-commit)\\.sh"),
    plugin: "fable-process",
    outputStyle: "fable-process",
  },
  {
    name: "fableathome",
    script: script("fable/hooks/on-(?:session-start|prompt-submit|pre-tool|post-tool|stop|pre-compact)\\.ps1"),
    clashes: ["builder", "critic", "explorer", "planner", "verifier", "warden"].map(
      (role) => `agents/fable-${role}.md`,
    ),
    memoryMarkers: ["# >>> fableathome >>>", "# <<< fableathome <<<"],
  },
  {
    name: "fable-class",
    script: script("(?:pre-tool-use-memory-guard|stop-self-review)\\.mjs"),
    clashes: ["workflows/fable-class.js"],
    worksUnhooked: true,
  },
  {
    name: "hardmode",
    script: script(
      "(?:stop-claim-audit|pretool-destructive-guard|pretool-mem-privacy-guard|posttool-loop-alarm)\\.py",
      "(?:precompact-save-task|sessionstart-compact-recovery)\\.py",
      "hardmode/hooks/[\\w-]+\\.py",
    ),
    plugin: "hardmode",
  },
];

/** Where a kit may have put the marked block that loads its doctrine. */
export function memoryFiles({ scope, root, folder }: Site): string[] {
  const folders = { user: [folder], project: [root, folder], local: [] }[scope];
  return folders.map((parent) => join(parent, "CLAUDE.md"));
}

/** The text without the kit's whole blocks. A marker with no partner stays, as the user's own lines may follow it. */
export function withoutBlocks({ memoryMarkers }: Kit, text: string): string {
  if (!memoryMarkers) return text;
  const [opener, closer] = memoryMarkers;
  const kept: string[] = [];
  let start: number | undefined;
  for (const line of text.split(/(?<=\n)/)) {
    if (line.startsWith(opener)) start = kept.length;
    kept.push(line);
    if (start === undefined || !line.startsWith(closer)) continue;
    kept.length = start;
    start = undefined;
  }
  return kept.join("");
}
