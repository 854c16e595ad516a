# Fuzzes on four machines each night, and ends with one merged corpus: the artifact "rulegate-corpus".
# Unpack it into baselines/, and commit it.
name: rulegate fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  FUZZ_SECONDS: 1800
  MERGE_SECONDS: 10

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      # A machine that finds a violation fails, and the others go on.
      fail-fast: false
      matrix:
        machine: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - run: npm ci
      - run: npx rulegate fuzz --seconds "$FUZZ_SECONDS" --seed "$((GITHUB_RUN_NUMBER * 100 + MACHINE))"
        env:
          MACHINE: ${{ matrix.machine }}
      - uses: actions/upload-artifact@v7
        with:
          name: rulegate-fuzzed-${{ matrix.machine }}
          path: baselines
          retention-days: 1
          overwrite: true

  merge:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: rulegate-fuzzed-*
          path: ${{ runner.temp }}/fuzzed
      - name: Merge the corpora
        run: |
          mapfile -t files < <(find "$RUNNER_TEMP/fuzzed" -name '*.corpus.jsonl' | sort)
          npx rulegate fuzz --seconds "$MERGE_SECONDS" "${files[@]/#/--from=}"
      - uses: actions/upload-artifact@v7
        with:
          name: rulegate-corpus
          path: baselines
          retention-days: 14
          overwrite: true
