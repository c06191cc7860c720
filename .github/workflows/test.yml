name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - name: Install the shells that completions are tested in
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq fish strace zsh
      - run: sh scripts/test.sh

  # Native code can only be built where it runs. A release publishes the binaries that pass here.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: linux-x64 }
          - { os: ubuntu-24.04-arm, target: linux-arm64 }
          - { os: ubuntu-latest, target: linux-x64-musl, alpine: true }
          - { os: ubuntu-24.04-arm, target: linux-arm64-musl, alpine: true }
          - { os: macos-15-intel, target: darwin-x64 }
          - { os: macos-latest, target: darwin-arm64 }
          - { os: windows-latest, target: windows-x64 }
          - { os: windows-11-arm, target: windows-arm64 }
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      BUILD_AND_RUN: >-
        bun install --frozen-lockfile --production &&
        bun run build --latest-url ${{ github.server_url }}/${{ github.repository }}/releases/latest/download &&
        bun run platforms ${{ matrix.target }} --binary dist/fable${{ startsWith(matrix.target, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - name: Build, and run the scenarios
        if: ${{ !matrix.alpine }}
        run: eval "$BUILD_AND_RUN"
      - name: Build, and run the scenarios, on Alpine
        if: matrix.alpine
        run: |
          docker run --rm --volume "$PWD:/fable" --workdir /fable "oven/bun:$(bun --version)-alpine" \
            sh -c "apk add git && $BUILD_AND_RUN"
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.target }}
          path: dist/fable*
          if-no-files-found: error
      - name: Install from the checkout
        if: runner.os != 'Windows' && !matrix.alpine
        run: sh scripts/install.sh
      - name: Install from the checkout with Windows PowerShell 5.1, twice
        if: runner.os == 'Windows'
        shell: powershell
        run: .\scripts\install.ps1; if ($LASTEXITCODE -eq 0) { .\scripts\install.ps1 }
