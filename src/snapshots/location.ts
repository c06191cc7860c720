// A store is named after the path of its folder of work, and also notes what that folder is, to follow a rename.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { snapshotDirectory, stateDirectory } from "../project/state/folders.ts";
import { folderEntries, isFolder, makePrivateDirectory, readTail, statOf } from "../system/files.ts";
import { asShape, object, parseJson, text } from "../system/shape.ts";

const OWNER_FILE = "folder.json";
const ownerShape = object({ root: text, identity: text });

function identityOf(folder: string): string {
  const stats = statOf(folder);
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

/** Where a folder's snapshots are. Until a hook has run there, those of a renamed folder are under its old name. */
export function findStore(root: string): string {
  const own = snapshotDirectory(root);
  if (isFolder(join(own, "objects"))) return own;
  const identity = identityOf(root);
  const projects = join(stateDirectory(), "projects");
  const wasRenamed = (store: string): boolean => {
    const owner = asShape(ownerShape, parseJson(readTail(join(store, OWNER_FILE), 10_000) ?? ""));
    return owner?.identity === identity && identityOf(owner.root) !== identity;
  };
  return (
    folderEntries(projects)
      .map((name) => join(projects, name, "snapshots"))
      .find(wasRenamed) ?? own
  );
}

/** Makes the store, or moves it over from the folder's old name. */
export function claimStore(root: string): string {
  const [found, own] = [findStore(root), snapshotDirectory(root)];
  for (const name of found === own ? [] : folderEntries(found)) {
    try {
      renameSync(join(found, name), join(makePrivateDirectory(own), name));
    } catch {
      // Another hook was first.
    }
  }
  makePrivateDirectory(join(own, "objects"));
  const owner = JSON.stringify({ root, identity: identityOf(root) });
  if (readTail(join(own, OWNER_FILE), 10_000) !== owner) writeFileSync(join(own, OWNER_FILE), owner, { mode: 0o600 });
  return own;
}
