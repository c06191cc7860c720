#!/usr/bin/env -S bun --no-env-file --config=/dev/null
// Hooks are paid for on every tool call, so they load nothing of the command line's.
const args = process.argv.slice(2);
if (args.length === 1 && args[0] === "hook") await (await import("./hooks/runner.ts")).runHook();
else process.exitCode = await (await import("./cli/main.ts")).runCli(args);

export {};
