// What each of the five script kits that fable replaces leaves in a Claude Code set-up.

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
