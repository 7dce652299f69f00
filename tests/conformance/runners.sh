#!/bin/sh
# Installs the task runners into a temporary folder and holds repo-audit against them.
# RUNNERS=FOLDER keeps the installation there for the next run. PROBES, SEED and ONLY are described in runners/main.rs.
# It needs make, Node.js, Python 3 and micromamba.
set -eu
cd "$(dirname "$0")/../.."

if [ -z "${RUNNERS:-}" ]; then
    RUNNERS=$(mktemp -d)
    trap 'rm -rf "$RUNNERS"' EXIT
    trap 'exit 130' INT TERM
fi
[ -d "$RUNNERS/conda" ] || micromamba create --quiet --yes --prefix "$RUNNERS/conda" -c conda-forge just go-task mise deno
[ -d "$RUNNERS/npm" ] || npm install --prefix "$RUNNERS/npm" --no-audit --no-fund pnpm@10 yarn@1 bun
[ -d "$RUNNERS/berry" ] || npm install --prefix "$RUNNERS/berry" --no-audit --no-fund @yarnpkg/cli-dist
if [ ! -d "$RUNNERS/py" ]; then
    python3 -m venv "$RUNNERS/py"
    "$RUNNERS/py/bin/pip" install --quiet poethepoet nox tox invoke
fi

export RUNNERS
cargo test --locked --test runners -- --ignored --nocapture
