// What a release left on a user's disk, kept in fixtures/stored/<version>/ as if the home folder were /home/dev.
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { quickDigest } from "../../src/system/digest.ts";
import { headless, write } from "../headless/support.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { FIXTURES } from "./pinned.ts";
import { REQUEST, SESSION_ID, workedProject } from "./worked-project.ts";

export const STORED = join(FIXTURES, "stored");
export const KEPT_PROMPT = "agents/fable-critic.md";

export const filesIn = (cwd: string, pattern = "**") => [...new Bun.Glob(pattern).scanSync({ cwd, dot: true })];

/** The fixture's own folder pins this name: a release that spells it otherwise loses every receipt and snapshot. */
const stateNameOf = (root: string) => `project-${quickDigest(root)}`;

function placesOf(sandbox: Sandbox) {
  const heartbeats = join(sandbox.tmp, "fable-mode-sessions");
  return { project: sandbox.project, state: sandbox.state, config: sandbox.configDir, heartbeats };
}

/** Pairs of a real name and the one in the fixture. */
function namesOf(sandbox: Sandbox) {
  return [
    [stateNameOf(sandbox.project), stateNameOf("/home/dev/project")],
    [FABLE, "/opt/fable/bin/fable"],
    [sandbox.home, "/home/dev"],
  ];
}

function copyRenaming(sandbox: Sandbox, from: string, to: string, files: string[], names: string[][]) {
  const rename = (text) => names.reduce((result, [old, fresh]) => result.replaceAll(old, fresh), text);
  for (const file of files) {
    // Latin-1 carries git's binary objects through unchanged.
    sandbox.write(join(to, rename(file)), Buffer.from(rename(readFileSync(join(from, file), "latin1")), "latin1"));
  }
}

/** Writes the streams that an ordinary session does not. */
async function meetRareEvents(sandbox: Sandbox) {
  const midway = new Session(sandbox);
  const row = { type: "user", uuid: "1", message: { role: "user", content: REQUEST } };
  sandbox.write(midway.payload("Stop").transcript_path, `${JSON.stringify(row)}\n`);
  midway.send("PreCompact.manual");
  midway.start("compact");
  midway.send("UserPromptSubmit", {}, { PATH: dirname(FABLE) });
  sandbox.write(".fable/PROGRESS.md", "- [x] Measure the bundle\n");
  await headless(sandbox, ["relay", "--max-iter", "1"], { work: [write(".fable/DONE", "Measured.\n")] });
  for (const path of [".fable/runs", ".fable/DONE"]) rmSync(sandbox.path(path), { recursive: true, force: true });
  // A process's identity holds the machine's boot id.
  const clients = join(sandbox.state, filesIn(sandbox.state, "**/relay-clients.jsonl")[0]);
  sandbox.write(clients, sandbox.read(clients).replace(/[\da-f-]{36}/g, "00000000-0000-4000-8000-000000000000"));
  return midway.id;
}

export async function recordRelease(version: string) {
  const { sandbox } = workedProject();
  const sessions = [SESSION_ID, await meetRareEvents(sandbox)];
  const wanted = {
    project: (file) => !file.startsWith(".git/"),
    state: (file) => !file.startsWith("sessions/") || sessions.some((id) => file.includes(id)),
    config: (file) => ["settings.json", "fable-install.json", KEPT_PROMPT].includes(file),
    heartbeats: () => true,
  };
  for (const [place, folder] of Object.entries(placesOf(sandbox))) {
    copyRenaming(
      sandbox,
      folder,
      join(STORED, version, place),
      filesIn(folder).filter(wanted[place]),
      namesOf(sandbox),
    );
  }
  sandbox.write(join(STORED, version, "history.fast-export"), `${sandbox.git("fast-export", "main")}\n`);
}

export function restoreRelease(version: string) {
  const sandbox = new Sandbox({ files: {} });
  sandbox.run(["git", "fast-import", "--quiet"], { input: readFileSync(join(STORED, version, "history.fast-export")) });
  sandbox.git("reset", "-q");
  const names = namesOf(sandbox).map((pair) => pair.toReversed());
  for (const [place, folder] of Object.entries(placesOf(sandbox))) {
    const from = join(STORED, version, place);
    copyRenaming(sandbox, from, folder, filesIn(from), names);
  }
  // Fixtures grow old, and what has expired would rightly be pruned.
  const forEver = { keepDays: 100_000 };
  sandbox.write(join(sandbox.configDir, "fable.jsonc"), JSON.stringify({ state: forEver, snapshots: forEver }));
  const { heartbeats } = placesOf(sandbox);
  for (const path of filesIn(heartbeats).map((file) => join(heartbeats, file))) {
    sandbox.write(path, sandbox.read(path).replace(/"at":\d+/, `"at":${Date.now()}`));
  }
  return sandbox;
}
