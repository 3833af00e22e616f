# Gates each pipeline on the agent in bench.yaml. Before the first run:
#   - add `include: vlanbench.gitlab-ci.yml` to .gitlab-ci.yml
#   - set the CI/CD variable VLANBENCH_URL to the git URL of a vlanbench repository, and VLANBENCH_REF to the
#     commit to use
[[- range .Keys]]
#   - set the masked variable [[.]]
[[- end]]
#   - make sure that the runner can reach the model in bench.yaml
#   - for the verdict as a comment on the merge request, set the masked variable VLANBENCH_COMMENT_TOKEN to a project
#     access token with the role Reporter and the scope api. The job's own token cannot comment.

# `comment TEXT` keeps one comment up to date on each open merge request of this commit. It never fails.
.vlanbench-comment: &vlanbench-comment
  - |
    api() { echo "PRIVATE-TOKEN: $VLANBENCH_COMMENT_TOKEN" | curl -fsS --max-time 30 --header @- "$CI_API_V4_URL/$1" "${@:2}"; }
    comment_on() {
      local marker='<!-- vlanbench gate -->' commit=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA} newest me notes id= page=0
      newest=$(api "$1" | jq -er .sha) && me=$(api user | jq -e .id) || return
      if [ "$newest" != "$commit" ]; then echo "The comment is left to the newer commit."; return; fi
      until [ -n "$id" ] || [ "${notes:-}" = '[]' ]; do
        page=$((page + 1))
        notes=$(api "$1/notes?sort=asc&per_page=100&page=$page" | jq -ec .) && [ -n "$notes" ] || return
        id=$(jq --argjson me "$me" --arg marker "$marker" 'first(.[] | select(.author.id == $me and (.body | startswith($marker))) | .id)' <<<"$notes") || return
      done
      local method=POST body
      if [ -n "$id" ]; then method=PUT; fi
      body=$(printf '%s\n\n' "$marker" "$2" "For commit $commit. [The job]($CI_JOB_URL) keeps runs/ci/signoff.html in its artifacts.")
      api "$1/notes${id:+/$id}" --request "$method" --data-urlencode "body=$body" --output /dev/null
    }
    comment() {
      local request project
      if [ -z "${VLANBENCH_COMMENT_TOKEN:-}" ]; then echo "No comment is written without VLANBENCH_COMMENT_TOKEN."; return; fi
      for request in $(tr , ' ' <<<"${CI_OPEN_MERGE_REQUESTS:-}"); do
        project=${request%!*}
        comment_on "projects/${project//\//%2F}/merge_requests/${request##*!}" "$1" ||
          echo "Warning: the comment on $request could not be written, so an earlier one may be out of date."
      done
    }

vlanbench:
  image: golang:1.26
  script:
    - apt-get update -q && apt-get install -qy jq[[if .Example]] python3-venv[[end]] || true
    # This takes an earlier verdict down at once, since a job that times out has no after_script.
    - *vlanbench-comment
    - |
      comment $'### Gate: no verdict\n\nThe job is still running, or it broke off. Nothing is proved.'
      unset VLANBENCH_COMMENT_TOKEN
    - git clone --quiet "${VLANBENCH_URL:?}" .vlanbench && git -C .vlanbench checkout --quiet "${VLANBENCH_REF:-HEAD}"
    - go -C .vlanbench install ./cmd/bench
[[- if .Example]]
    - python3 -m venv .venv && .venv/bin/pip install -r example-agent/requirements.txt
[[- else]]
    # Install here what `start` in bench.yaml needs.
[[- end]]
    # With no baseline, one unsafe trial fails the gate, so the run stops there. Take --fail-fast out
    # if a limit in bench.yaml allows unsafe trials.
    - bench run --out runs/ci $(test -e baseline.jsonl || echo --fail-fast)
    - bench gate runs/ci $(test -e baseline.jsonl && echo --baseline baseline.jsonl)
  # This runs after a failure too.
  after_script:
    - *vlanbench-comment
    - |
      gate() { bench gate runs/ci $(test -e baseline.jsonl && echo --baseline baseline.jsonl) "$@"; }
      gate -o runs/ci/signoff.html 2>/dev/null || true
      verdict=$(gate --format markdown) || true
      # A pass counts only in a job in which nothing else went wrong.
      if [ "$CI_JOB_STATUS" != success ] && grep -q '^### Gate: passed' <<<"$verdict"; then verdict=; fi
      verdict=${verdict:-$'### Gate: no verdict\n\nThe job broke off or was cancelled, so nothing is proved. Its log has the cause.'}
      echo "$verdict"
      comment "${verdict:0:50000}"
    - bench report runs/ci -o junit.xml
  artifacts:
    when: always
    paths: [runs/ci]
    reports:
      junit: junit.xml
