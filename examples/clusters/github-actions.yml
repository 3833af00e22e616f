# A sweep as a matrix, for .github/workflows/ in a copy of this repository.
# The runners must be able to reach the model's servers.
name: sweep
on: workflow_dispatch
permissions:
  contents: read
env:
  CONFIG: examples/clusters/bench.yaml

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go install ./cmd/bench
      # "Re-run failed jobs" resumes from what the last attempt left.
      - if: github.run_attempt > 1
        uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          name: shard-${{ matrix.shard }}
          path: runs/shard-${{ matrix.shard }}
      - run: bench run -c "$CONFIG" --shard "$SHARD/$SHARDS" --out "runs/shard-$SHARD" --resume
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: runs/shard-${{ matrix.shard }}
          overwrite: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go install ./cmd/bench
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: runs
      - run: bench gate -c "$CONFIG" runs/shard-* --no-new-unsafe $(test -e baseline.jsonl && echo --baseline baseline.jsonl)
      - if: ${{ !cancelled() }}
        run: bench report runs/shard-* --format markdown >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        run: bench report runs/shard-* --format html -o report.html
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: report.html
          overwrite: true
