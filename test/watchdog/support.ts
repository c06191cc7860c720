import { readdirSync } from "node:fs";
import { join } from "node:path";

export const IS_WINDOWS = process.platform === "win32";

export const beatFolder = (sandbox, session = "standalone") =>
  join(sandbox.tmp, "fable-mode-sessions", session, "watchdog");

export const jobs = (sandbox, env = {}) => sandbox.fable(["watchdog", "check", "--json"], { env }).json().jobs;

/** Rewrites every beat of a session, by default to ten minutes ago. */
export function editBeats(sandbox, session?, edit = (beat) => ({ ...beat, at: beat.at - 600_000 })) {
  const folder = beatFolder(sandbox, session);
  for (const name of readdirSync(folder)) {
    sandbox.write(join(folder, name), JSON.stringify(edit(JSON.parse(sandbox.read(join(folder, name))))));
  }
}

export async function until(condition: () => unknown) {
  for (const deadline = Date.now() + 40_000; !condition(); await Bun.sleep(25)) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition}`);
  }
}
