#!/bin/sh
# Runs a command with loopback as its only network, where the system allows that.
set -eu
PATH="$PATH:/usr/sbin:/sbin"
for flags in -n -rn; do
  if unshare "$flags" ip link set lo up 2>/dev/null; then
    exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
  fi
done
exec "$@"
