/** `run` is the program itself. `other` is a command that proves nothing about the code. */
export const CHECK_KINDS = ["test", "types", "lint", "build", "run", "other"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

/** What a command checks, however it is spelled. */
export interface Check {
  readonly kind: CheckKind;
  /** The runner, such as `pytest`. Absent for a task or script, which could start any runner. */
  readonly tool?: string;
  /** Such as `js` or `rust`. Absent for make, just and the like, which serve every language. */
  readonly ecosystem?: string;
  /** The files, packages or suites that it was limited to. For a `run`, the program and what that imports. */
  readonly targets: readonly string[];
  /** Options that select part of those, such as `-k parser`. */
  readonly filters: readonly string[];
  /** A build that runs whatever tests there are, such as `mvn package`. */
  readonly buildsToo?: boolean;
  /** Set where no runner was called: a request to a local server, or what a git hook ran. */
  readonly via?: "request" | "git-hook";
}
