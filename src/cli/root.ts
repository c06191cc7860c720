import type { Command } from "./kit/command.ts";
import { helpPage } from "./kit/help.ts";
import { paint } from "./kit/output.ts";

type Loader = () => Promise<{ readonly default: Command }>;

/** A line per command, in the order of help. Each is loaded only when it is named. */
export const SECTIONS: Readonly<Record<string, Readonly<Record<string, Loader>>>> = {
  "Every day": {
    status: () => import("./commands/status.ts"),
    check: () => import("./commands/check.ts"),
    undo: () => import("./commands/undo.ts"),
    log: () => import("./commands/log.ts"),
    off: async () => ({ default: (await import("./commands/switches.ts")).off }),
    on: async () => ({ default: (await import("./commands/switches.ts")).on }),
  },
  "Set up": {
    install: () => import("./commands/install.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    upgrade: () => import("./commands/upgrade.ts"),
    init: () => import("./commands/init.ts"),
    config: () => import("./commands/config.ts"),
    doctor: () => import("./commands/doctor.ts"),
    completions: () => import("./commands/completions.ts"),
  },
  "See how it works": {
    demo: () => import("./commands/demo.ts"),
    explain: () => import("./commands/explain.ts"),
  },
  "Work in rounds": {
    card: () => import("./commands/card.ts"),
    pause: async () => ({ default: (await import("./commands/pause.ts")).pause }),
    resume: async () => ({ default: (await import("./commands/pause.ts")).resume }),
    lint: () => import("./commands/lint.ts"),
    regression: () => import("./commands/regression.ts"),
  },
  Remember: {
    checkpoint: () => import("./commands/checkpoint.ts"),
    remember: () => import("./commands/remember.ts"),
    recall: () => import("./commands/recall.ts"),
    debrief: () => import("./commands/debrief.ts"),
  },
  "Run unattended": {
    ci: () => import("./commands/ci.ts"),
    run: () => import("./commands/run.ts"),
    relay: () => import("./commands/relay.ts"),
    eval: () => import("./commands/eval.ts"),
    heartbeat: () => import("./commands/heartbeat.ts"),
    watchdog: () => import("./commands/watchdog.ts"),
  },
  "Called by the client": {
    hook: () => import("./commands/hook.ts"),
    statusline: () => import("./commands/statusline.ts"),
  },
};

export const rootCommand: Command = {
  meta: {
    description: "fable makes Claude Code work with discipline.",
    examples: ["fable demo", "fable install", "fable doctor", "fable undo --help", "fable --version"],
  },
  args: {},
  subCommands: Object.fromEntries(
    Object.values(SECTIONS)
      .flatMap((section) => Object.entries(section))
      .map(([name, load]) => [name, async () => (await load()).default]),
  ),
};

/** citty lists commands flat, and these are too many for that. */
export async function renderRootHelp(): Promise<string> {
  const widest = Math.max(...Object.keys(rootCommand.subCommands ?? {}).map(({ length }) => length));
  const parts = [rootCommand.meta.description, `${paint.heading("USAGE")} fable COMMAND [OPTIONS]`];
  for (const [title, section] of Object.entries(SECTIONS)) {
    const rows = Object.entries(section).map(
      async ([name, load]) => `  ${name.padEnd(widest)}  ${(await load()).default.meta.description}`,
    );
    parts.push([paint.heading(title.toUpperCase()), ...(await Promise.all(rows))].join("\n"));
  }
  return helpPage(parts.join("\n\n"), rootCommand);
}
