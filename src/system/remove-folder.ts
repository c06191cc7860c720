import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

function removeBottomUp(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeBottomUp(join(folder, entry.name));
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

/**
 * For a folder of ours that may hold a repository. On Windows a process that has just ended can still hold a file, and
 * under Wine Bun's recursive delete passes over a folder with a dot in its name, such as `.git`.
 */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (process.platform !== "win32") throw error;
    removeBottomUp(folder);
  }
}
