/** What our prompts tell the agent to run, as far as it only reads, or writes notes into `.fable/`. */
const PRESCRIBED = [
  "status",
  "recall",
  "log",
  "lint",
  "explain",
  "remember",
  "checkpoint",
  "card add",
  "card list",
  "config list",
  "config get",
  "undo --list",
].map((command) => `fable ${command}`);

function rulesFor(lines: readonly string[]): string[] {
  const tools = process.platform === "win32" ? ["Bash", "PowerShell"] : ["Bash"];
  return [...new Set(lines)].flatMap((line) => tools.map((tool) => `${tool}(${line})`));
}

/** Rules for `permissions.allow` that are safe in any project. A final ` *` also matches the bare command. */
export function prescribedRules(): string[] {
  return rulesFor(PRESCRIBED.map((line) => `${line} *`));
}

/** Rules for a project's checks. `fable check` gets no wildcard, as it runs whatever follows `--`. */
export function checkRules(checks: Readonly<Record<string, string>>): string[] {
  const named = Object.keys(checks).map((name) => `fable check ${name}`);
  // A `*` in a declared check would become a wildcard, and allow far more than the check.
  const isPlain = (line: string): boolean => !/[*()\\\n]/.test(line);
  const commands = Object.values(checks).filter(isPlain);
  return rulesFor([
    "fable check",
    ...named.filter((line) => /^fable check \w[\w:.-]*$/.test(line)),
    ...commands.flatMap((line) => [line, `${line} *`]),
  ]);
}
