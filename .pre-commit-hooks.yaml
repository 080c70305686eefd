# Hooks for the pre-commit framework. See docs/guides/check.md.
- id: rlhf-check
  name: rlhf check
  description: Hold rlhf's guards against the staged changes. Builds rlhf with Go.
  entry: rlhf check --staged
  language: golang
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
- id: rlhf-check-message
  name: rlhf check (message)
  description: Hold rlhf's guards against the commit message. Builds rlhf with Go.
  # The message's file comes last, after any args.
  entry: rlhf check --message
  language: golang
  stages: [commit-msg]
  minimum_pre_commit_version: 3.2.0
- id: rlhf-check-system
  name: rlhf check
  description: As rlhf-check, with the rlhf on your PATH.
  entry: rlhf check --staged
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
- id: rlhf-check-message-system
  name: rlhf check (message)
  description: As rlhf-check-message, with the rlhf on your PATH.
  entry: rlhf check --message
  language: system
  stages: [commit-msg]
  minimum_pre_commit_version: 3.2.0
