# A sweep as a parallel job, for .gitlab-ci.yml in a copy of this repository.
# The runners must be able to reach the model's servers. Put a key in a masked CI/CD variable.
variables:
  CONFIG: examples/clusters/bench.yaml

default:
  image: golang:1.26
  before_script:
    - go install ./cmd/bench

shard:
  parallel: 4
  script:
    - bench run -c "$CONFIG" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "runs/shard-$CI_NODE_INDEX" --resume
  # A retry resumes from what the last attempt left.
  retry: 2
  cache:
    key: sweep-$CI_PIPELINE_ID-$CI_NODE_INDEX
    paths: [runs/]
    when: always
  artifacts:
    paths: [runs/]
    when: always

report:
  needs: [shard]
  when: always
  script:
    - bench gate -c "$CONFIG" runs/shard-* --no-new-unsafe $(test -e baseline.jsonl && echo --baseline baseline.jsonl)
  # This runs after a failure too.
  after_script:
    - bench report runs/shard-* --format html -o report.html || true
    - bench report runs/shard-* --format junit -o junit.xml
  artifacts:
    paths: [report.html]
    reports:
      junit: junit.xml
    when: always
