import { atLeast, either, flag, listOf, mapOf, object, oneOf, optional, text } from "../../system/shape.ts";
import { defineKey } from "./key.ts";
import { READ_ONLY_AGENT_VARIABLES } from "./paths.ts";

const gateSettings = () => ({
  strict: defineKey(flag, process.env.FABLE_UNATTENDED === "1", {
    description:
      "Demand a fresh pass for any changed file, config and comments included. On by default under `fable run`, `relay` and `eval`.",
    env: ["FABLE_STRICT"],
  }),
  require: defineKey(listOf(text), [], {
    description: "Names from `checks` that must each pass on changed code. With none, any one check will do.",
  }),
  paths: defineKey(
    mapOf(listOf(text)),
    {},
    {
      description:
        'Names from `checks`, each with globs from the top of the working tree: `{"core": ["packages/core/**"]}`. That check must pass when a matching file has changed, and only then.',
    },
  ),
  ignore: defineKey(listOf(text), [], {
    description: "Globs for further files that need no check, from the top of the working tree, such as `assets/**`.",
  }),
  timeoutSeconds: defineKey(atLeast(0), 600, {
    description: "Time that `fable check` gives each command. 0 means no limit.",
  }),
  loopThreshold: defineKey(atLeast(2), 3, {
    description: "Failures in a row that set off the loop alarm.",
    env: ["FABLE_LOOP_THRESHOLD", "HARDMODE_LOOP_THRESHOLD"],
  }),
});

const guardSettings = () => ({
  deny: defineKey(listOf(either(text, object({ command: text, reason: optional(text) }))), [], {
    description:
      "Commands to deny, such as `npm publish`: a program, then words that must follow it in that order. `*` is a wildcard.",
    inProject: "adds",
  }),
  allow: defineKey(listOf(text), [], {
    description:
      "Commands to let through, word for word, such as `git push --force origin scratch/*`. A last word `*` stands for any further words. Never lifts a catastrophe or a deny rule.",
    inProject: "ignored",
  }),
});

const memorySettings = () => ({
  commit: defineKey(flag, false, {
    description: "Commit changed memory files, and nothing else, when a session ends.",
  }),
  maxBytes: defineKey(atLeast(1), 24_400, { description: "Size past which a MEMORY.md may not grow." }),
  privatePatterns: defineKey(listOf(text), [], {
    description: "Text that must not be written to memory. Case counts, and `*` is a run of non-blank characters.",
    inProject: "adds",
  }),
  readOnlyAgents: defineKey(listOf(text), [], {
    description: "Agents of your own that may not edit, besides fable's reviewers.",
    env: READ_ONLY_AGENT_VARIABLES,
    inProject: "adds",
  }),
});

const roundsSettings = () => ({
  tier: defineKey(oneOf("auto", "conservative", "throughput"), "auto", {
    description:
      "`conservative` caps agents that run at once; `throughput` does not. `auto` follows the ledger's `TIER:` line, else picks `throughput` only on a fable model.",
    env: ["FABLE_MODE_PROFILE"],
  }),
  routing: defineKey(oneOf("auto", "quality", "balanced", "frugal"), "auto", {
    description:
      "How far work may go to cheaper models. `auto` follows the ledger's `ROUTING:` line, else picks `balanced`.",
    env: ["FABLE_ROUTING"],
  }),
  escalation: defineKey(flag, false, {
    description: "Lets agents use a stronger model than the session's, which lifts the model ceiling.",
    env: ["FABLE_ESCALATION"],
  }),
  modelRanking: defineKey(listOf(text), ["haiku", "sonnet", "opus", "fable"], {
    description: "Parts of model names, from weakest to strongest, for the model ceiling.",
  }),
  spawnMinChars: defineKey(atLeast(0), 1500, {
    description: "Length from which an agent's prompt or a workflow's script needs a plan first.",
    env: ["FABLE_SPAWN_MIN_CHARS"],
  }),
  maxAgents: defineKey(atLeast(1), 5, { description: "Agents that may run at once in the conservative tier." }),
  agentIdleMinutes: defineKey(atLeast(0), 15, {
    description: "Minutes without a sign of life after which an agent no longer counts as running.",
  }),
});

const snapshotSettings = () => ({
  keepDays: defineKey(atLeast(0), 7, {
    description: "Days to keep a snapshot for `fable undo`.",
    inProject: "ignored",
  }),
  maxTotalMiB: defineKey(atLeast(0), 1024, {
    description: "Disk space for the snapshots of all projects together. The oldest go first.",
    inProject: "ignored",
  }),
  maxFileMiB: defineKey(atLeast(0), 10, {
    description:
      "An uncommitted or ignored file above this size counts by its size and time, and `fable undo` cannot restore it.",
  }),
  maxIgnoredMiB: defineKey(atLeast(0), 256, {
    description:
      "Space in one snapshot for files that git does not look after: ignored ones such as `.env`, those outside the project, and a project without git. 0 copies none of them.",
    inProject: "ignored",
  }),
  budgetSeconds: defineKey(atLeast(0.01), 3, {
    description: "Time that a hook may spend on a snapshot before the journal's record of edits stands in.",
  }),
});

const watchdogSettings = () => ({
  timeoutSeconds: defineKey(atLeast(0), 300, {
    description: "Seconds without a heartbeat after which unfinished work counts as stalled.",
    env: ["FABLE_WATCHDOG_TIMEOUT"],
  }),
  kill: defineKey(flag, false, {
    description: "End a stalled process that registered itself for that: terminate, then kill.",
    env: ["FABLE_WATCHDOG_KILL"],
    inProject: "ignored",
  }),
});

/** Every config key, laid out as in the file. Sections are built on demand, since an ordinary hook reads only one. */
export const CONFIG_KEYS = {
  checks: defineKey(mapOf(text), {}, { description: "The project's checks, as name to command." }),
  rules: defineKey(
    mapOf(oneOf("block", "warn", "off")),
    {},
    {
      description: "Rule id to `block`, `warn` or `off`. A project can set guard rules only to `block`.",
    },
  ),
  get gate() {
    return gateSettings();
  },
  get guard() {
    return guardSettings();
  },
  get memory() {
    return memorySettings();
  },
  get rounds() {
    return roundsSettings();
  },
  get snapshots() {
    return snapshotSettings();
  },
  state: {
    keepDays: defineKey(atLeast(1), 30, {
      description: "Days to keep the journal of an idle session.",
      inProject: "ignored",
    }),
  },
  trustedProjects: defineKey(listOf(text), [], {
    description: "Folders whose config may switch on `memory.commit` and loosen what you have set to `block`.",
    inProject: "ignored",
  }),
  get watchdog() {
    return watchdogSettings();
  },
};
