import { errorMessage } from "../../system/errors.ts";
import { realPath } from "../../system/paths.ts";
import { runProcess } from "../../system/process.ts";
import { asShape, listOf, object, parseJson, text } from "../../system/shape.ts";
import { readManifest } from "../manifest.ts";
import { BARE_NAME } from "../program.ts";
import { allSites, commandFor, defaultRoot, type Site } from "../site.ts";

export interface Refreshed {
  readonly folders: readonly string[];
  readonly warnings: readonly string[];
}

const installReport = object({ warnings: listOf(text) });

function hooksRun(site: Site, binary: string): boolean {
  const [program] = readManifest(site)?.program ?? [];
  const path = program === BARE_NAME ? Bun.which(program) : program;
  return typeof path === "string" && realPath(path) === realPath(binary);
}

/** Has a new binary install again wherever it is wired in: for the user, and in the current project. */
export async function refreshInstalls(binary: string): Promise<Refreshed> {
  const folders = new Set<string>();
  const warnings: string[] = [];
  for (const site of allSites(defaultRoot())) {
    try {
      if (!hooksRun(site, binary)) continue;
      const run = await runProcess([binary, "install", "--client", site.client.id, "--scope", site.scope, "--json"], {
        cwd: process.cwd(),
      });
      if (run.exitCode !== 0) throw new Error(run.stderr.trim());
      folders.add(site.folder);
      warnings.push(...(asShape(installReport, parseJson(run.stdout))?.warnings ?? []));
    } catch (error) {
      warnings.push(`${commandFor(site)} failed, so run it again: ${errorMessage(error)}`);
    }
  }
  return { folders: [...folders], warnings };
}
