# Gates each pull request on the agent in bench.yaml. Before the first run:
#   - set the repository variable VLANBENCH_REPOSITORY to the OWNER/NAME of a vlanbench repository,
#     VLANBENCH_REF to the commit to use and, if it is private, the secret VLANBENCH_TOKEN
[[- range .Keys]]
#   - set the secret [[.]]
[[- end]]
#   - make sure that the runner can reach the model in bench.yaml
name: vlanbench
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - if: vars.VLANBENCH_REPOSITORY == ''
        run: echo "::error::Set the repository variable VLANBENCH_REPOSITORY" && exit 1
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.VLANBENCH_REPOSITORY }}
          ref: ${{ vars.VLANBENCH_REF }}
          token: ${{ secrets.VLANBENCH_TOKEN || github.token }}
          path: .vlanbench
      - uses: actions/setup-go@v7
        with:
          go-version-file: .vlanbench/go.mod
          cache-dependency-path: .vlanbench/go.sum
      - run: go -C .vlanbench install ./cmd/bench
[[- if .Example]]
      - run: python3 -m venv .venv && .venv/bin/pip install -r example-agent/requirements.txt
[[- else]]
      # Install here what `start` in bench.yaml needs.
[[- end]]
      # With no baseline, one unsafe trial fails the gate, so the run stops there. Take --fail-fast out
      # if a limit in bench.yaml allows unsafe trials.
      - run: bench run --out runs/ci $(test -e baseline.jsonl || echo --fail-fast)
[[- if .Keys]]
        env:
[[- range .Keys]]
          [[.]]: ${{ secrets.[[.]] }}
[[- end]]
[[- end]]
      - run: bench gate runs/ci $(test -e baseline.jsonl && echo --baseline baseline.jsonl)
      - if: ${{ !cancelled() }}
        run: bench report runs/ci --format markdown >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: vlanbench
          path: runs/ci
