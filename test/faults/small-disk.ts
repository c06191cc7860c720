import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { FABLE, type Sandbox } from "../support/sandbox.ts";

const OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"];

export const CAN_MOUNT =
  Bun.which("unshare") !== null &&
  Bun.spawnSync([...OWN_MOUNTS, "mount", "-t", "tmpfs", "probe", import.meta.dir]).success;

export const DISK_FAULTS = {
  full: { spoil: 'cat /dev/zero >"$disk/.filler" 2>/dev/null || true', cause: /disk is full|no space left/ },
  "read-only": { spoil: 'mount -o remount,ro,bind "$disk"', cause: /disk is read-only|read-only file system/ },
};

/** Runs fable with one folder on a small, spoilt disk that only this run sees. The folder then holds what the run left. */
export function onSmallDisk(sandbox: Sandbox, folder: string, fault: string, args: string[], input = "") {
  const copy = join(sandbox.root, `copy-${crypto.randomUUID()}`);
  mkdirSync(copy);
  const script = `set -e
    disk=$1 copy=$2 project=$3; shift 3
    cp -a "$disk/." "$copy"
    mount -t tmpfs -o size=4m small "$disk"
    cp -a "$copy/." "$disk"
    ${DISK_FAULTS[fault].spoil}
    cd "$project"
    status=0; "$@" || status=$?
    cd /; rm -rf "$copy"; cp -a "$disk" "$copy"; rm -f "$copy/.filler"
    umount "$disk"; find "$disk" -mindepth 1 -delete; cp -a "$copy/." "$disk"
    exit $status`;
  return sandbox.run([...OWN_MOUNTS, "sh", "-c", script, "sh", folder, copy, sandbox.project, FABLE, ...args], {
    input,
  });
}
