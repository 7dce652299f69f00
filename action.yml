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
    - name: Install repo-audit
      shell: bash
      run: command -v repo-audit || cargo install --locked --path "$GITHUB_ACTION_PATH"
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
