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
# One run at a time, so that an older one cannot have the last word in the comment.
concurrency:
  group: vlanbench-${{ github.ref }}
  cancel-in-progress: true
env:
  NO_VERDICT: |-
    ### Gate: no verdict

    The job broke off or was cancelled, so nothing is proved. Its log has the cause.

jobs:
  gate:
    runs-on: ubuntu-latest
    outputs:
      verdict: ${{ steps.summary.outputs.verdict }}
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
      - name: Gate
        if: ${{ !cancelled() }}
        run: |
          gate() { bench gate runs/ci $(test -e baseline.jsonl && echo --baseline baseline.jsonl) "$@"; }
          gate -o "$RUNNER_TEMP/verdict.md" 2>/dev/null || true
          gate -o runs/ci/signoff.html 2>/dev/null || true
          gate
      - name: Write the summary
        id: summary
        if: always()
        continue-on-error: true
        env:
          STATUS: ${{ job.status }}
        run: |
          verdict=$(head -c 50000 "$RUNNER_TEMP/verdict.md" 2>/dev/null) || true
          # A pass counts only in a job in which nothing else went wrong.
          if [ "$STATUS" != success ] && grep -q '^### Gate: passed' <<<"$verdict"; then verdict=; fi
          echo "${verdict:-$NO_VERDICT}" >>"$GITHUB_STEP_SUMMARY"
          end=end-$RANDOM$RANDOM
          printf 'verdict<<%s\n%s\n%s\n' "$end" "$verdict" "$end" >>"$GITHUB_OUTPUT"
          { echo; bench report runs/ci --format markdown; } >>"$GITHUB_STEP_SUMMARY" || true
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: vlanbench
          path: runs/ci

  # This is a job of its own, so that no code of the pull request runs with a token that can write.
  comment:
    needs: gate
    if: always()
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - name: Keep one comment up to date
        # The token of a pull request from a fork cannot write. The summary has the verdict all the same.
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          VERDICT: ${{ needs.gate.outputs.verdict }}
        run: |
          trap 'echo "::warning::The comment could not be written, so an earlier one may be out of date."' ERR
          repo=repos/$GITHUB_REPOSITORY
          newest=$(gh api "$repo/pulls/$NUMBER" --jq .head.sha)
          if [ "$newest" != "$COMMIT" ]; then echo "The comment is left to the newer commit."; exit; fi
          body=$(printf '%s\n\n' '<!-- vlanbench gate -->' "${VERDICT:-$NO_VERDICT}" \
            "For commit $COMMIT. [The run]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID) keeps signoff.html in its artifact.")
          ids=$(gh api --paginate "$repo/issues/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- vlanbench gate -->"))) | .id')
          read -r id <<<"$ids"
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$repo/issues/comments/$id" --raw-field body="$body"
          else
            gh api --silent --method POST "$repo/issues/$NUMBER/comments" --raw-field body="$body"
          fi
