import type { CommandGroup } from "./kit/command.ts";

/** A line per command, in the order of help. Each is loaded only when it is named. */
export const rootCommand: CommandGroup = {
  summary: "fable makes Claude Code work with discipline.",
  examples: ["fable demo", "fable install", "fable doctor", "fable undo --help", "fable --version"],
  commands: {
    // Set up
    install: () => import("./commands/install.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    init: () => import("./commands/init.ts"),

    // See what is going on
    status: () => import("./commands/status.ts"),
    log: () => import("./commands/log.ts"),
    demo: () => import("./commands/demo.ts"),
    explain: () => import("./commands/explain.ts"),
    doctor: () => import("./commands/doctor.ts"),

    // Check and recover
    check: () => import("./commands/check.ts"),
    undo: () => import("./commands/undo.ts"),

    // Work in rounds
    card: () => import("./commands/card.ts"),
    pause: () => import("./commands/pause.ts"),
    resume: () => import("./commands/resume.ts"),
    lint: () => import("./commands/lint.ts"),
    regression: () => import("./commands/regression.ts"),

    // Remember
    checkpoint: () => import("./commands/checkpoint.ts"),
    remember: () => import("./commands/remember.ts"),
    recall: () => import("./commands/recall.ts"),
    debrief: () => import("./commands/debrief.ts"),

    // Run unattended
    run: () => import("./commands/run.ts"),
    relay: () => import("./commands/relay.ts"),
    eval: () => import("./commands/eval.ts"),
    heartbeat: () => import("./commands/heartbeat.ts"),
    watchdog: () => import("./commands/watchdog.ts"),

    // For Claude Code and shells
    completions: () => import("./commands/completions.ts"),
    hook: () => import("./commands/hook.ts"),
  },
};
