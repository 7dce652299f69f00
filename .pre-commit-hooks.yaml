- id: repo-audit
  name: repo-audit
  description: Blocks a commit that makes the repository's instructions false or its guards useless.
  entry: repo-audit --staged
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: repo-audit-wheel
  name: repo-audit
  description: The same, from the published wheel, with nothing to compile. It needs uv.
  # `language: python` would install this repository itself, and so compile it.
  entry: uvx --no-build repo-audit@0.1.0 --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: repo-audit-system
  name: repo-audit
  description: The same, with a repo-audit that is already on PATH.
  entry: repo-audit --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
