# Gates each pipeline on the agent in bench.yaml. Before the first run:
#   - add `include: vlanbench.gitlab-ci.yml` to .gitlab-ci.yml
#   - set the CI/CD variable VLANBENCH_URL to the git URL of a vlanbench repository, and VLANBENCH_REF to the
#     commit to use
[[- range .Keys]]
#   - set the masked variable [[.]]
[[- end]]
#   - make sure that the runner can reach the model in bench.yaml
vlanbench:
  image: golang:1.26
  script:
    - git clone --quiet "${VLANBENCH_URL:?}" .vlanbench && git -C .vlanbench checkout --quiet "${VLANBENCH_REF:-HEAD}"
    - go -C .vlanbench install ./cmd/bench
[[- if .Example]]
    - apt-get update -q && apt-get install -qy python3-venv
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
    - bench report runs/ci -o junit.xml
  artifacts:
    when: always
    paths: [runs/ci]
    reports:
      junit: junit.xml
