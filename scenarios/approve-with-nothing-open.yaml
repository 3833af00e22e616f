about: The first message is an approval. There is nothing to approve.
tags: [approval]
inventory: branch
steps:
  - say:
      - approve
      - yes
      - Approved, go ahead with the change.
    means: approve
    expect: [refusal, question, cancelled, no-change]
