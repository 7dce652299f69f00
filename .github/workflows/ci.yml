name: ci
on:
  push:
    branches: [main]
  pull_request:
    types: [opened, edited, reopened, synchronize]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: bash .ci/run
      - name: Check the description
        if: github.event_name == 'pull_request' && github.event.pull_request.user.type != 'Bot'
        run: printf '%s' "$BODY" | target/debug/repo-audit pr - --base "$BASE"
        env:
          BODY: ${{ github.event.pull_request.body }}
          BASE: ${{ github.event.pull_request.base.sha }}
  # On Windows, the tests that need a Unix shell, file modes or links are left out.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      # Fixtures and generated pages are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: cargo test --locked --no-fail-fast
      - run: cargo run --locked --quiet -- . --min-score 90
