#!/bin/sh
# Puts the fable binary in ~/.local/bin and runs `fable install` with this script's arguments.
# From a checkout it builds the binary. Otherwise it downloads one.
#
#   FABLE_RELEASE_URL       download from this address, even in a checkout
#   FABLE_INSTALL_DIR       put the binary in this folder
#   FABLE_NO_MODIFY_PATH=1  leave the shell's start-up files alone

# The shell runs nothing between these braces until it has read both, so a script that was cut short does nothing.
{
  set -eu

  # `bun run release` fills this in.
  RELEASE_URL=''

  say() { printf '%s\n' "$*" >&2; }

  fail() {
    say "Cannot install fable: $*"
    exit 1
  }

  has() { command -v "$1" >/dev/null 2>&1; }

  # Prints the checkout that this script lies in, if any. A piped script has no path.
  find_checkout() {
    case "$0" in *install.sh) ;; *) return 0 ;; esac
    parent=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
    if grep -qs '"name": "fable-harness"' "$parent/package.json"; then printf '%s\n' "$parent"; fi
  }

  build() {
    say "Building fable in $checkout"
    (
      cd "$checkout" || exit
      # shellcheck source=scripts/pinned-bun.sh
      . scripts/pinned-bun.sh
      use_pinned_bun && bun install --frozen-lockfile --production --silent && bun scripts/build.ts
    ) >&2 || fail "the build failed."
    binary="$checkout/dist/fable"
  }

  pick_target() {
    case "$(uname -m)" in
      x86_64 | amd64) cpu=x64 ;;
      aarch64 | arm64) cpu=arm64 ;;
      *) fail "there is no binary for the processor $(uname -m), only for x64 and arm64." ;;
    esac
    case "$(uname -s)" in
      Linux)
        target="linux-$cpu"
        if ldd --version 2>&1 | grep -qi musl; then target="$target-musl"; fi
        ;;
      Darwin)
        # A shell under Rosetta reports x86_64.
        if [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then cpu=arm64; fi
        target="darwin-$cpu"
        ;;
      *) fail "there is no binary for $(uname -s), only for Linux, macOS and Windows." ;;
    esac
  }

  fetch() {
    if has curl; then
      curl -fsSL --connect-timeout 30 -o "$work/$1" "$url/$1"
    elif has wget; then
      wget -q -O "$work/$1" "$url/$1"
    else
      fail "downloading needs curl or wget."
    fi || fail "could not download $url/$1"
  }

  sha256() {
    if has sha256sum; then
      sha256sum
    elif has shasum; then
      shasum -a 256
    elif has openssl; then
      openssl dgst -sha256 -r
    else
      fail "verifying the download needs sha256sum, shasum or openssl."
    fi
  }

  download() {
    url=${FABLE_RELEASE_URL:-$RELEASE_URL}
    url=${url%/}
    [ -n "$url" ] || fail "this script has no download address. Set FABLE_RELEASE_URL, or run it from a checkout."
    pick_target
    archive="fable-$target.tar.gz"
    work=$(mktemp -d "${TMPDIR:-/tmp}/fable.XXXXXX") || fail "could not make a temporary folder."
    say "Downloading $url/$archive"
    fetch SHA256SUMS
    expected=$(tr -d '\r*' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name { print tolower($1); exit }')
    [ -n "$expected" ] || fail "$url/SHA256SUMS does not list $archive."
    fetch "$archive"
    actual=$(sha256 <"$work/$archive")
    [ "${actual%% *}" = "$expected" ] ||
      fail "the checksum of $archive is ${actual%% *}, not $expected. Nothing was changed."
    tar -xzf "$work/$archive" -C "$work" fable || fail "could not unpack $archive."
    binary="$work/fable"
  }

  # A rename within one folder is atomic, and a process that is running the old file keeps it.
  place() {
    [ ! -d "$folder/fable" ] || fail "$folder/fable is a folder."
    { mkdir -p "$folder" && staged=$(mktemp "$folder/.fable.XXXXXX") && cp "$binary" "$staged" && chmod 755 "$staged"; } ||
      fail "could not write to $folder. FABLE_INSTALL_DIR chooses another folder."
    if ! "$staged" --version >/dev/null; then
      case "$target" in *-musl) say "On Alpine it needs two libraries: apk add libgcc libstdc++" ;; esac
      fail "the new binary does not start on this machine, so it was not put in place."
    fi
    mv -f "$staged" "$folder/fable" || fail "could not replace $folder/fable."
    say "Placed $folder/fable"
  }

  # Sets `startup` to the file that the user's shell reads, and `line` to what puts the folder on PATH there.
  choose_startup_line() {
    shell=${SHELL:-sh}
    line="export PATH='$(printf '%s' "$folder" | sed "s/'/'\\\\''/g")':\"\$PATH\""
    case "${shell##*/}:$(uname -s)" in
      fish:*)
        startup="${XDG_CONFIG_HOME:-$HOME/.config}/fish/conf.d/fable.fish"
        line="set -gx PATH '$(printf '%s' "$folder" | sed "s/[\\\\']/\\\\&/g")' \$PATH"
        ;;
      zsh:*) startup="${ZDOTDIR:-$HOME}/.zshrc" ;;
      # Terminals on macOS start a login shell, which reads only the first of these that exists.
      bash:Darwin)
        for startup in "$HOME/.bash_profile" "$HOME/.bash_login" "$HOME/.profile"; do
          [ ! -e "$startup" ] || break
        done
        ;;
      bash:*) startup="$HOME/.bashrc" ;;
      *) startup="$HOME/.profile" ;;
    esac
  }

  # shellcheck disable=SC2031 # The pinned Bun is on PATH for the build alone.
  see_to_path() {
    case ":$PATH:" in
      *":$folder:"* | *":$folder/:"*)
        cmp -s "$(command -v fable)" "$folder/fable" || say "Another fable comes first on PATH: $(command -v fable)"
        return 0
        ;;
    esac
    choose_startup_line
    marked="$line # added by the fable installer"
    if [ -n "${FABLE_NO_MODIFY_PATH:-}" ]; then
      say "$folder is not on PATH. To add it: $line"
    elif grep -qsxF -- "$marked" "$startup" || { mkdir -p "${startup%/*}" && printf '\n%s\n' "$marked" >>"$startup"; }; then
      say "$startup puts $folder on PATH. Open a new terminal, or run: $line"
    else
      say "Could not write to $startup. To put $folder on PATH: $line"
    fi
  }

  show_demo_verdict() {
    if ! stories=$("$folder/fable" demo 2>&1); then
      say "$stories"
      say "fable is installed, but its demo failed on this machine."
      exit 1
    fi
    verdict="fable demo: $(printf '%s\n' "$stories" | tail -n 1)"
    if [ -n "$json" ]; then say "$verdict"; else printf '%s\n' "$verdict"; fi
  }

  work='' staged='' target='' json='' leave_no_binary=''
  trap 'rm -rf ${work:+"$work"} ${staged:+"$staged"}' EXIT
  trap 'exit 1' HUP INT TERM

  for flag in "$@"; do
    case "$flag" in
      --dry-run | --uninstall | --help | -h) leave_no_binary=1 ;;
      --json) json=1 ;;
    esac
  done

  checkout=$(find_checkout)
  case "$(uname -s)" in
    MINGW* | MSYS* | CYGWIN*)
      [ -n "$checkout" ] || fail "on Windows, use install.ps1 from the same address."
      exec powershell.exe -NoProfile -ExecutionPolicy Bypass -File "$checkout/scripts/install.ps1" "$@"
      ;;
  esac

  [ -n "${HOME:-}" ] || fail "HOME is not set."
  folder=${FABLE_INSTALL_DIR:-${HOME%/}/.local/bin}
  case "$folder" in /*) folder=${folder%/} ;; *) folder="$PWD/${folder%/}" ;; esac

  if [ -n "$checkout" ] && [ -z "${FABLE_RELEASE_URL:-}" ]; then build; else download; fi
  if [ -n "$leave_no_binary" ]; then
    "$binary" install "$@"
    exit
  fi
  place
  see_to_path
  "$folder/fable" install "$@"
  if [ -n "$checkout" ]; then show_demo_verdict; fi
}
