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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: bash .ci/run
      - name: Check the description
        if: github.event_name == 'pull_request' && github.event.pull_request.user.type != 'Bot'
        run: printf '%s' "$BODY" | target/debug/repo-audit pr - --base "$BASE"
        env:
          BODY: ${{ github.event.pull_request.body }}
          BASE: ${{ github.event.pull_request.base.sha }}
