#!/bin/sh
# Installs what `bun run platforms` needs on a Debian x64 machine. Run it as root.
# Wine goes into a tree of its own because Bun needs Wine 10, which Debian has from trixie on.
set -eu
root=${FABLE_WINE_ROOT:-/opt/fable-wine}
export DEBIAN_FRONTEND=noninteractive

apt-get update -qq
apt-get install -y -qq --no-install-recommends debootstrap qemu-user-static libc6-arm64-cross
[ ! -x "$root/usr/lib/wine/wine64" ] || exit 0

# shellcheck disable=SC2016 # apt expands this, not the shell.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
if [ -z "$mirror" ]; then
  echo "This machine's apt sources name no Debian mirror." >&2
  exit 1
fi
debootstrap --variant=minbase --include=wine,wine64 trixie "$root" "$mirror"
