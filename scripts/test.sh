#!/bin/sh
# Installs what is needed, then runs the linter, the type checker and every test. Arguments go to `bun test`.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=scripts/pinned-bun.sh
. scripts/pinned-bun.sh
# shellcheck source=scripts/test-tools.sh
. scripts/test-tools.sh
use_pinned_bun
use_test_tools
bun install --frozen-lockfile
bun scripts/release/fetch-runtimes.ts || echo "The tests of the macOS signatures are skipped." >&2

log=$(mktemp)
trap 'rm -f "$log" "$log.failed"' EXIT
failed=
bun run lint || failed="$failed lint"
bun run types || failed="$failed types"
bun run build
{ NO_COLOR=1 bun run test "$@" 2>&1 || : >"$log.failed"; } | tee "$log"
[ ! -e "$log.failed" ] || failed="$failed tests"

[ -z "$failed" ] || echo "Failed:$failed"
awk '/^ *[0-9]+ (pass|fail|skip)$/ { count[$2] = $1 }
  END { printf "%d passed, %d failed%s\n", count["pass"], count["fail"], count["skip"] ? ", " count["skip"] " skipped" : "" }' "$log"
[ -z "$failed" ]
