# Answers "/rulegate approve" and "/rulegate update". It runs from the default branch, and runs no pull request's code.
name: rulegate commands

on:
  issue_comment:
    types: [created, edited, deleted]
  workflow_run:
    workflows: [rulegate review]
    types: [completed]

permissions: {}

jobs:
  respond:
    if: >-
      github.event.workflow_run.conclusion == 'success' || (github.event.issue.pull_request &&
      (contains(github.event.comment.body, '/rulegate') || contains(github.event.changes.body.from, '/rulegate')))
    runs-on: ubuntu-latest
    permissions:
      actions: write
      contents: read
      pull-requests: write
    outputs:
      run-id: ${{ steps.respond.outputs.run-id }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: respond
        uses: ./.github/actions/rulegate
        with:
          mode: respond

  # Commits the baselines that the pull request's own run measured.
  commit:
    needs: respond
    if: needs.respond.outputs.run-id
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: rulegate-measurement*
          path: ${{ runner.temp }}/measurements
          run-id: ${{ needs.respond.outputs.run-id }}
          github-token: ${{ github.token }}
      - uses: ./.github/actions/rulegate
        with:
          mode: commit
          measurements: ${{ runner.temp }}/measurements
