# One tag publishes everything. A step whose secret is not set is skipped; CONTRIBUTING.md lists them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: |
          version=$(jq -r .version package.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but package.json says $version." >&2
            exit 1
          fi

  # Also builds each target on its own runner, and keeps the binary that passed.
  test:
    needs: version
    uses: ./.github/workflows/test.yml

  sign-macos:
    needs: test
    strategy:
      matrix:
        include:
          - { os: macos-15-intel, target: darwin-x64 }
          - { os: macos-latest, target: darwin-arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      SIGNS: ${{ secrets.APPLE_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist
      - name: Sign and notarise
        if: env.SIGNS == 'true'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_API_KEY: ${{ secrets.APPLE_API_KEY }}
          APPLE_API_KEY_ID: ${{ secrets.APPLE_API_KEY_ID }}
          APPLE_API_ISSUER: ${{ secrets.APPLE_API_ISSUER }}
        run: sh scripts/release/notarise.sh dist/fable
      - name: Check the signature, ad hoc or not, and that the binary still works
        run: chmod +x dist/fable && codesign --verify --strict --verbose dist/fable && dist/fable demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/fable
          overwrite: true

  # The signing action does not run on arm64, so one x64 runner signs both.
  sign-windows:
    needs: test
    strategy:
      matrix:
        target: [windows-x64, windows-arm64]
    runs-on: windows-latest
    timeout-minutes: 20
    env:
      SIGNS: ${{ secrets.AZURE_CLIENT_SECRET != '' }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.target }}
      - if: env.SIGNS == 'true'
        uses: azure/artifact-signing-action@v1
        with:
          azure-tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          azure-client-id: ${{ secrets.AZURE_CLIENT_ID }}
          azure-client-secret: ${{ secrets.AZURE_CLIENT_SECRET }}
          endpoint: ${{ vars.AZURE_SIGNING_ENDPOINT }}
          signing-account-name: ${{ vars.AZURE_SIGNING_ACCOUNT }}
          certificate-profile-name: ${{ vars.AZURE_SIGNING_PROFILE }}
          files: ${{ github.workspace }}\fable.exe
          file-digest: SHA256
          timestamp-rfc3161: http://timestamp.acs.microsoft.com
          timestamp-digest: SHA256
      - name: Check that the binary still works
        if: matrix.target == 'windows-x64'
        run: ./fable.exe demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: fable.exe
          overwrite: true

  publish:
    needs: [sign-macos, sign-windows]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      attestations: write
      contents: write
      id-token: write
    env:
      STABLE: ${{ !contains(github.ref_name, '-') }}
      HAS_NPM: ${{ secrets.NPM_TOKEN != '' }}
      HAS_TAP: ${{ secrets.HOMEBREW_TAP_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - uses: actions/download-artifact@v5
        with:
          path: dist/binaries
      - run: bun install --frozen-lockfile --production
      - name: Pack
        run: |
          bun run release --binaries dist/binaries \
            --base-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          tar -czf dist/release/plugin.tar.gz -C dist/release plugin
      - uses: actions/attest-build-provenance@v3
        with:
          subject-path: |
            dist/binaries/*/fable*
            dist/release/*.*
            dist/release/SHA256SUMS
            dist/release/VERSION
            dist/release/npm/*
            dist/release/winget/*
      - name: GitHub release
        working-directory: dist/release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          flags=(--verify-tag --generate-notes)
          if [ "$STABLE" != true ]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*.* SHA256SUMS VERSION winget/*
      - name: npm, with the package that depends on the others last
        if: env.HAS_NPM == 'true'
        working-directory: dist/release/npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          if [ "$STABLE" = true ]; then tag=latest; else tag=next; fi
          for package in ./fable-harness-[a-z]*.tgz "./fable-harness-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "$package" --provenance --access public --tag "$tag"
          done
      - name: The plugin's marketplace, as the branch `plugin`
        if: env.STABLE == 'true'
        working-directory: dist/release/plugin
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init -q -b plugin && git add -A
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
            commit -qm "fable $GITHUB_REF_NAME"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" plugin
      - name: Homebrew tap
        if: env.STABLE == 'true' && env.HAS_TAP == 'true'
        env:
          GH_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
        run: |
          formula="repos/$GITHUB_REPOSITORY_OWNER/homebrew-tap/contents/Formula/fable.rb"
          replaces=()
          if sha=$(gh api "$formula" --jq .sha); then replaces=(-f "sha=$sha"); fi
          gh api -X PUT "$formula" -f "message=fable $GITHUB_REF_NAME" "${replaces[@]}" \
            -f "content=$(base64 -w0 dist/release/fable.rb)"

  winget:
    needs: publish
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: windows-latest
    timeout-minutes: 15
    env:
      HAS_WINGET: ${{ secrets.WINGET_TOKEN != '' }}
    steps:
      - name: Open the pull request for the manifests
        if: env.HAS_WINGET == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
          WINGET_TOKEN: ${{ secrets.WINGET_TOKEN }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern '*.yaml' --dir manifests
          gh release download --repo microsoft/winget-create --pattern wingetcreate.exe
          ./wingetcreate.exe submit --no-open --token "$WINGET_TOKEN" manifests
