name: repo-audit
description: Checks that a coding agent with no memory can work from this repository alone.
inputs:
  path:
    description: The folder to audit.
    default: .
  since:
    description: Report only what is new since this revision. It needs a checkout with history.
    default: ""
  task:
    description: With `since`, the task sheet whose scope the change must stay within.
    default: ""
  policy:
    description: With `since`, whose settings, baseline, ignores and sheet count. `base` keeps a change from excusing itself.
    default: ""
  fail-on:
    description: error, warning or never.
    default: error
  min-score:
    description: Fail below this score.
    default: "0"
  lang:
    description: en or zh.
    default: en
  sarif:
    description: Also write SARIF to this file.
    default: ""
runs:
  using: composite
  steps:
    - name: Take the release
      id: release
      shell: bash
      env:
        SOURCE: ${{ github.server_url }}/${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      # Later steps need the program on PATH, and no input has a say in its folder.
      run: | # zizmor: ignore[github-env]
        if command -v repo-audit; then exit 0; fi
        bin="$RUNNER_TEMP/repo-audit/bin"
        echo "$bin" >> "$GITHUB_PATH"
        bash "$GITHUB_ACTION_PATH/.ci/take-release" "$SOURCE" "$REF" "$bin"
        if "$bin/repo-audit" --version 2>/dev/null; then exit 0; fi
        # hashFiles sees only the workspace, which does not hold an action's files.
        cd "$GITHUB_ACTION_PATH"
        sources=$(find Cargo.toml Cargo.lock askama.toml build.rs src -type f -exec cksum {} + | LC_ALL=C sort | git hash-object --stdin)
        echo "build=repo-audit-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-own}-$sources" >> "$GITHUB_OUTPUT"
    - name: Restore an earlier build
      id: cache
      if: steps.release.outputs.build != ''
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/repo-audit
        key: ${{ steps.release.outputs.build }}
    - name: Build
      id: build
      if: steps.release.outputs.build != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --force --path . --root "$RUNNER_TEMP/repo-audit"
    # Now, because a job whose audit fails would save nothing at its end.
    - name: Keep the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/repo-audit
        key: ${{ steps.release.outputs.build }}
    - name: Audit
      shell: bash
      env:
        AUDIT_PATH: ${{ inputs.path }}
        SINCE: ${{ inputs.since }}
        TASK: ${{ inputs.task }}
        POLICY: ${{ inputs.policy }}
        FAIL_ON: ${{ inputs.fail-on }}
        MIN_SCORE: ${{ inputs.min-score }}
        REPORT_LANG: ${{ inputs.lang }}
        SARIF: ${{ inputs.sarif }}
      run: |
        audit() {
          repo-audit --fail-on "$FAIL_ON" --min-score "$MIN_SCORE" --lang "$REPORT_LANG" ${SINCE:+--since "$SINCE"} \
            ${TASK:+--task "$TASK"} ${POLICY:+--policy "$POLICY"} "$@" -- "$AUDIT_PATH"
        }
        audit --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
        if [ -n "$SARIF" ]; then
          audit --format sarif --output "$SARIF" || [ $? -eq 1 ]
        fi
        audit --format github
