# shellcheck shell=sh
# Sourced from the checkout's root. Puts the pinned Bun first on PATH, fetching it into .tools/ with npm or any Bun.

pinned_bun_package() {
  case "$(uname -s)" in
    Darwin) bun_os=darwin ;;
    MINGW* | MSYS* | CYGWIN*) bun_os=windows ;;
    *) bun_os=linux ;;
  esac
  case "$(uname -m)" in
    arm64 | aarch64) bun_cpu=aarch64 ;;
    *) bun_cpu=x64 ;;
  esac
  bun_libc=
  if ldd --version 2>&1 | grep -qi musl; then bun_libc=-musl; fi
  echo "@oven/bun-$bun_os-$bun_cpu$bun_libc"
}

use_pinned_bun() {
  bun_version=$(sed -n 's/.*"packageManager": "bun@\(.*\)".*/\1/p' package.json)
  [ "$(bun --version 2>/dev/null)" != "$bun_version" ] || return 0
  bun_package=$(pinned_bun_package)
  bun_folder="$PWD/.tools/bun-$bun_version"
  if [ ! -d "$bun_folder/node_modules/$bun_package/bin" ]; then
    echo "Fetching Bun $bun_version into .tools/" >&2
    mkdir -p "$bun_folder"
    echo '{ "private": true }' >"$bun_folder/package.json"
    if command -v npm >/dev/null; then
      (cd "$bun_folder" && npm install --silent --no-audit --no-fund "$bun_package@$bun_version") >&2 || return 1
    elif command -v bun >/dev/null; then
      (cd "$bun_folder" && bun add --silent "$bun_package@$bun_version") >&2 || return 1
    else
      echo "Building fable needs Bun or npm, and neither is on PATH." >&2
      return 1
    fi
  fi
  PATH="$bun_folder/node_modules/$bun_package/bin:$PATH"
  export PATH
}
