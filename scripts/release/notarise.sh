#!/bin/sh
# Signs a macOS binary with a Developer ID and has Apple notarise it. CONTRIBUTING.md describes the variables.
set -eu
binary=$1
work=$(mktemp -d)
keychain="$work/signing.keychain-db"
password=$(uuidgen)
trap 'security delete-keychain "$keychain"; rm -rf "$work"' EXIT

printf '%s' "$APPLE_CERTIFICATE" | base64 --decode >"$work/certificate.p12"
printf '%s' "$APPLE_API_KEY" >"$work/key.p8"
security create-keychain -p "$password" "$keychain"
security unlock-keychain -p "$password" "$keychain"
security import "$work/certificate.p12" -k "$keychain" -P "$APPLE_CERTIFICATE_PASSWORD" -T /usr/bin/codesign
security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
security list-keychains -d user -s "$keychain"

codesign --force --sign "Developer ID Application" --keychain "$keychain" --timestamp --options runtime \
  --entitlements "$(dirname "$0")/entitlements.plist" "$binary"

# A bare binary cannot hold its ticket, so macOS asks Apple for it. notarytool can exit 0 on a refusal.
ditto -c -k "$binary" "$work/fable.zip"
xcrun notarytool submit "$work/fable.zip" --wait --output-format json \
  --key "$work/key.p8" --key-id "$APPLE_API_KEY_ID" --issuer "$APPLE_API_ISSUER" | tee "$work/answer.json"
jq -e '.status == "Accepted"' "$work/answer.json"
