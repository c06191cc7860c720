import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { keepFolder } from "../../src/snapshots/keep.ts";
import { SnapshotStore } from "../../src/snapshots/store.ts";
import { measure, printTable } from "./measure.ts";
import { BUSY_PROJECT, Scratch } from "./scratch.ts";

const SNAPSHOTS = 3000;
const SNAPSHOTS_A_COMMIT = 10;

const shown = (milliseconds: number): string => `${milliseconds.toFixed(0)} ms`;

function promptsOver(binary: string, label: string, fill: (scratch: Scratch) => void): string[][] {
  using scratch = new Scratch(BUSY_PROJECT);
  fill(scratch);
  const input = (): string => scratch.payload(crypto.randomUUID(), "UserPromptSubmit", { prompt: "Go on." });
  const first = scratch.run([binary, "hook"], input()).cpuMilliseconds;
  const later = measure(scratch, 5, { prompt: { argv: [binary, "hook"], input } })("prompt").cpuMilliseconds;
  return [
    [`The first prompt with ${label}`, shown(first)],
    ["A later one", shown(later)],
  ];
}

/** Each snapshot differs from the one before it. They are taken in this process, which is quicker than a hook for each. */
async function listing(binary: string): Promise<string[]> {
  const paths = Array.from({ length: 200 }, (_, index) => `src/${index % 10}/${index}.ts`);
  using scratch = new Scratch(paths.map((path) => [path, path]));
  const outer = process.env.FABLE_STATE_DIR;
  process.env.FABLE_STATE_DIR = join(scratch.home, ".local", "state", "fable");
  const config = await loadConfig(findProject(scratch.project));
  for (let count = 0; count < SNAPSHOTS; count++) {
    scratch.write(paths[count % paths.length] ?? "", `${count}`);
    keepFolder(new SnapshotStore(scratch.project, 60_000), "start of a turn", config);
    if (count % SNAPSHOTS_A_COMMIT === 0) scratch.run(["git", "commit", "-qam", "work"]);
  }
  if (outer === undefined) delete process.env.FABLE_STATE_DIR;
  else process.env.FABLE_STATE_DIR = outer;
  const of = measure(scratch, 5, { list: { argv: [binary, "undo", "--list"], says: "start of a turn" } });
  return ["`fable undo --list` at 3,000 snapshots of 300 commits", shown(of("list").cpuMilliseconds)];
}

export async function undoAtScale(binary: string): Promise<void> {
  const untracked = promptsOver(binary, "30,000 untracked files", (scratch) => {
    for (let index = 0; index < 30_000; index++) scratch.write(`data/${index % 100}/${index}.json`, `[${index}]`);
  });
  const photos = promptsOver(binary, "160 MB of untracked photos", (scratch) => {
    for (let index = 0; index < 40; index++)
      writeFileSync(join(scratch.project, `${index}.jpg`), crypto.getRandomValues(new Uint8Array(4_000_000)));
  });
  printTable("Undo at scale", ["Work", "Processor time"], [...untracked, ...photos, await listing(binary)]);
}
