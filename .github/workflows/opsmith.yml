# Keeps the generated files in step with the specs, and shows what a pull request changes in meaning.
name: opsmith
on:
  push:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
permissions:
  contents: read
env:
  # What pip installs. Name the opsmith that you generate with: another may write other bytes.
  OPSMITH: "."
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: pip install "$OPSMITH"
      - run: opsmith generate --check
      # A pull request that is meant to break callers says so with the label `breaking`.
      - if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          MEANT: ${{ contains(github.event.pull_request.labels.*.name, 'breaking') }}
        run: |
          opsmith diff "$BASE" --format markdown --fail-on-breaking >> "$GITHUB_STEP_SUMMARY" \
            || [ "$MEANT" = true ]
