name: nightly
on:
  schedule: [{cron: "17 1 * * *"}]
  workflow_dispatch:
permissions: {contents: read}
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: {shard: [1, 2, 3, 4]}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - run: go install -trimpath ./cmd/everyfloat
      - run: everyfloat nightly --shard ${{ matrix.shard }}/4
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with: {name: "shard-${{ matrix.shard }}", path: everyfloat-nightly/work}
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - run: go install -trimpath ./cmd/everyfloat
      - uses: actions/download-artifact@v7
        with: {pattern: "shard-*", merge-multiple: true, path: everyfloat-nightly/work}
      - run: everyfloat nightly merge --markdown summary.md
      - run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
