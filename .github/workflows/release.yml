name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  # A rehearsal: it builds and tries every package, and publishes nothing.
  workflow_dispatch:
permissions: {}
concurrency: release-${{ github.ref }}
defaults:
  run:
    shell: bash
jobs:
  build:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, system: ubuntu-24.04, linux: manylinux2014 }
          - { target: aarch64-unknown-linux-gnu, system: ubuntu-24.04-arm, linux: manylinux2014 }
          - { target: x86_64-unknown-linux-musl, system: ubuntu-24.04, linux: musllinux_1_2 }
          - { target: aarch64-unknown-linux-musl, system: ubuntu-24.04-arm, linux: musllinux_1_2 }
          - { target: x86_64-apple-darwin, system: macos-15-intel }
          - { target: aarch64-apple-darwin, system: macos-15 }
          - { target: x86_64-pc-windows-msvc, system: windows-2025 }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Match the tag with the version
        if: github.event_name == 'push'
        run: |
          grep -q "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep -qF "repo-audit@${GITHUB_REF_NAME#v} " .pre-commit-hooks.yaml
      - name: Build the wheel
        env:
          LINUX: ${{ matrix.linux }}
        # zig links against an old C library, so that the program starts on old systems too.
        run: |
          rustup target add "$TARGET"
          python -m venv "$RUNNER_TEMP/tools"
          [ "$RUNNER_OS" = Windows ] && scripts=Scripts || scripts=bin
          # shellcheck disable=SC1090
          source "$RUNNER_TEMP/tools/$scripts/activate"
          python -m pip install "maturin${LINUX:+[zig]}==1.17.0"
          maturin build --release --target "$TARGET" --out dist ${LINUX:+--zig --compatibility "$LINUX"}
      - name: Make the archive, and try it
        run: bash .ci/archive dist/*.whl "$TARGET"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error
  github:
    name: Publish on GitHub
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: Create the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          echo "$GITHUB_SHA" > COMMIT
          sha256sum repo* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
  pypi:
    name: Publish on PyPI
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: github
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write # for trusted publishing
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: Keep only the wheels
        run: rm dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@dc37677b2e1c63e2034f94d8a5b11f265b73ba33 # v1.14.2
