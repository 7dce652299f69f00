#!/bin/sh
# Installs the agent CLIs into a temporary folder and holds repo-audit against them.
# AGENT_CLIS=FOLDER keeps the installation there for the next run. Arguments go to the test binary.
set -eu
cd "$(dirname "$0")/../.."

if [ -z "${AGENT_CLIS:-}" ]; then
    AGENT_CLIS=$(mktemp -d)
    trap 'rm -rf "$AGENT_CLIS"' EXIT
    trap 'exit 130' INT TERM
fi
if [ ! -d "$AGENT_CLIS/node_modules/.bin" ]; then
    npm install --prefix "$AGENT_CLIS" --no-audit --no-fund \
        @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot opencode-ai
fi
npm ls --prefix "$AGENT_CLIS" --depth=0

export AGENT_CLIS
PATH="$AGENT_CLIS/node_modules/.bin:$PATH" cargo test --test conformance -- --ignored --nocapture --test-threads=1 "$@"
