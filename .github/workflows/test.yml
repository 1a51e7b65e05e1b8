name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint && npm run typecheck
      - name: Fetch the embedding model
        run: node dist/specwire.js index --specs examples/specs --cache-dir "$RUNNER_TEMP/cache"
      # The real specifications cannot be here, so the tests that need them must be allowed to skip.
      - run: env -u CI SPECWIRE_TEST_MODEL="$RUNNER_TEMP/cache/models/Xenova/all-MiniLM-L6-v2" npm test
