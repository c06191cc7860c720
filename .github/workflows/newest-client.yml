# The tests pin one Claude Code. This finds out early when a new one changes what the hooks rely on.
name: Newest Claude Code

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  real-client:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - run: bun add --dev --exact @anthropic-ai/claude-code@latest
      # All of them, since tests that start the client lie in every folder. They need no key.
      - run: bun run test
