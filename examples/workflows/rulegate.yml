# Make the job "rulegate" a required check. Add no path filter: it would leave that check pending.
name: rulegate
# One commit may head several pull requests, and a comment must start the right one's run again.
run-name: ${{ github.event.pull_request && format('{0} [PR {1}]', github.event.pull_request.title, github.event.number) || '' }}

on:
  pull_request:
    # "edited" covers a change of base branch.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  # Only branches that pull requests merge into: a push is not judged against a base.
  push:
    branches: [main]

concurrency:
  # A run that is started again has a group of its own, or it would cancel that of a newer commit.
  group: rulegate-${{ github.event.pull_request.number || github.run_id }}-${{ github.run_attempt == 1 && 'first' || github.sha }}
  # A new title or text is no reason to stop a run.
  cancel-in-progress: ${{ github.event.action != 'edited' || github.event.changes.base != null }}

permissions: {}

jobs:
  # Runs the pull request's code, so it can write nothing.
  measure:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    outputs:
      report-url: ${{ steps.report.outputs.artifact-url }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - run: npm ci
      - id: measure
        uses: ./.github/actions/rulegate
        with:
          mode: measure
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.measure.outputs.measurement-path }}
        with:
          name: rulegate-measurement
          path: ${{ steps.measure.outputs.measurement-path }}
          retention-days: 7
          overwrite: true
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.measure.outputs.baselines-path }}
        continue-on-error: true
        with:
          name: rulegate-baselines
          path: ${{ steps.measure.outputs.baselines-path }}
          retention-days: 7
          overwrite: true
      - id: report
        uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.measure.outputs.html-report-path }}
        continue-on-error: true
        with:
          name: rulegate-report
          path: ${{ steps.measure.outputs.html-report-path }}
          retention-days: 7
          overwrite: true

  # Only reads files: it runs none of the pull request's rules or scripts.
  judge:
    # A pass on a push, or against another base, has another name. It must not count for this commit's other pull requests.
    name: >-
      ${{ github.event_name == 'push' && 'rulegate (push)'
      || (github.event.merge_group.base_ref || format('refs/heads/{0}', github.event.pull_request.base.ref)) == format('refs/heads/{0}', github.event.repository.default_branch) && 'rulegate'
      || format('rulegate ({0})', (github.event.merge_group.base_ref || format('refs/heads/{0}', github.event.pull_request.base.ref))) }}
    needs: measure
    # A skipped job would count as a passed check.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # This job holds a token that can write, so a fork's copy of the Action must not run in it.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          ref: ${{ github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository && format('refs/heads/{0}', github.event.pull_request.base.ref) || github.sha }}
          path: .rulegate-action
          sparse-checkout: .github/actions/rulegate/action
      - uses: actions/download-artifact@v8
        with:
          pattern: rulegate-measurement*
          path: ${{ runner.temp }}/measurements
      - uses: ./.rulegate-action/.github/actions/rulegate
        # A run that was cancelled leaves the report as it is.
        if: needs.measure.result != 'cancelled'
        with:
          mode: judge
          measurements: ${{ runner.temp }}/measurements
          report-url: ${{ needs.measure.outputs.report-url }}
      - name: Fail unless all measuring succeeded
        if: needs.measure.result != 'success'
        run: exit 1
