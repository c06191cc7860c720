#!/bin/sh
# `bun run test`: builds the binary if it is stale, then runs test files in parallel. Arguments go to `bun test`.
set -eu
bun scripts/build.ts --bytecode --if-stale

# Tests wait on clients and timers, so one worker more than there are cores keeps the cores busy.
workers=$(($(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN) + 1))
set -- sh scripts/offline.sh bun test --timeout 60000 --parallel="$workers" --no-isolate --timings test/timings.json "$@"

# Where the system allows it, the sandboxes are in memory that only this run sees: a disk makes each sync wait.
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
for flags in -m -rm; do
  if unshare "$flags" mount -t tmpfs tmpfs "$TMPDIR" 2>/dev/null; then
    # shellcheck disable=SC2016 # For the inner shell.
    set -- unshare "$flags" sh -c 'mount -t tmpfs tmpfs "$TMPDIR" && exec "$@"' sh "$@"
    break
  fi
done
"$@"
