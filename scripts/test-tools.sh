# shellcheck shell=sh
# Sourced from the checkout's root. Finds or fetches the outside programs that some tests check against.
# A test whose program is missing is skipped, and counted as skipped.

# Arguments are program:package pairs. Prints the packages of the programs that are not on PATH.
missing_packages() {
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || printf '%s ' "${pair#*:}"
  done
}

use_test_tools() {
  PATH="$PATH:$PWD/.tools/conda/bin:/usr/sbin"
  export PATH
  # System packages are installed only on a CI machine, never on someone's own.
  wanted=$(missing_packages bwrap:bubblewrap chromium:chromium fish:fish ip:iproute2 make:make python3:python3 shellcheck:shellcheck strace:strace zsh:zsh)
  if [ -n "$wanted" ] && [ -n "${CI:-}" ] && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing $wanted" >&2
    # shellcheck disable=SC2086 # A list of words.
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $wanted; } >/dev/null ||
      echo "Could not install them; their tests are skipped." >&2
  fi
  wanted=$(missing_packages actionlint:actionlint pwsh:powershell)
  if [ -n "$wanted" ] && command -v micromamba >/dev/null; then
    echo "Fetching ${wanted}into .tools/" >&2
    # shellcheck disable=SC2086 # A list of words.
    micromamba create -y -q -p "$PWD/.tools/conda" -c conda-forge $wanted >/dev/null ||
      echo "Could not fetch them; their tests are skipped." >&2
  fi
}
