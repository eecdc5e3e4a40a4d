# `pre-commit install` turns these on. To break callers on purpose: SKIP=opsmith-diff git commit
repos:
  - repo: local
    hooks:
      - id: opsmith-generate
        name: the generated files match the specs
        entry: .venv/bin/opsmith generate --check
        language: system
        pass_filenames: false
        always_run: true
      - id: opsmith-diff
        name: no change breaks callers
        entry: .venv/bin/opsmith diff HEAD --fail-on-breaking
        language: system
        pass_filenames: false
        always_run: true
