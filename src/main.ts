#!/usr/bin/env -S bun --no-env-file --config=/dev/null
import { findClient } from "./clients/index.ts";
import { runHook } from "./hooks/entry.ts";

// Hooks are paid for on every tool call, so they load nothing of the command line's.
const args = process.argv.slice(2);
const client = args.length === 3 && args[1] === "--client" ? findClient(args[2]) : undefined;
if (args[0] === "hook" && (args.length === 1 || client)) {
  await runHook(client);
  // The reply is written in full by now, and winding the event loop down would only add to the wait.
  process.exit(0);
}
if (args.length === 1 && args[0] === "statusline") {
  await (await import("./cli/statusline.ts")).printStatusLine();
  process.exit(0);
}
await (await import("./cli/main.ts")).runCli(args);
